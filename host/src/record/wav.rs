//! The caller's audio as a 16 kHz mono WAV file that keeps to the log's clock.
//!
//! Frames come late, in bursts and with gaps, so each run of them is written at its own place in the
//! file. WAV libraries only append.

use std::fs::File;
use std::io::{self, Seek, SeekFrom, Write};

use bargein::Frame;
use bargein::audio::{Resampler, SAMPLE_RATE};

const SAMPLES_PER_MS: f64 = SAMPLE_RATE as f64 / 1000.0;
/// Audio this close to its place is joined on to what came before, so that jitter makes no clicks.
const SLACK_MS: f64 = 100.0;
const HEADER_BYTES: u32 = 44;
/// A WAV file counts its bytes in 32 bits, which is 37 hours. Later audio is left out.
const MAX_SAMPLES: i64 = (u32::MAX - HEADER_BYTES) as i64 / 2;

/// Where in the file each frame belongs.
#[derive(Default)]
pub(super) struct Placer {
    /// The time at which the file starts: that of the call's first event, until the clock jumps back.
    start: Option<f64>,
    /// The end of the latest frame that the file can hold.
    latest_ms: f64,
}

impl Placer {
    pub fn start_by(&mut self, t: f64) {
        self.start.get_or_insert(t);
    }

    /// The place of a frame that ends at `t`. After a jump back, audio goes on behind what is there.
    pub fn end_ms(&mut self, t: f64, frame: &Frame) -> f64 {
        let start = self.start.get_or_insert(t);
        if t - *start < self.latest_ms {
            *start = t - self.latest_ms - frame.duration_ms();
        }
        let end_ms = t - *start;
        if end_ms * SAMPLES_PER_MS <= MAX_SAMPLES as f64 {
            self.latest_ms = end_ms;
        }
        end_ms
    }
}

/// Stretches of unbroken audio that wait to be written.
#[derive(Default)]
pub(super) struct Runs {
    pcm: Vec<u8>,
    runs: Vec<Run>,
}

struct Run {
    /// When its last frame came, from the start of the call.
    end_ms: f64,
    bytes: usize,
}

impl Runs {
    pub fn add(&mut self, end_ms: f64, frame: &Frame, resampler: &mut Resampler) {
        let before = self.pcm.len();
        resampler.push(frame, |samples| {
            self.pcm.extend(samples.iter().flat_map(|sample| sample.to_le_bytes()));
        });
        let bytes = self.pcm.len() - before;
        let start_ms = end_ms - (bytes / 2) as f64 / SAMPLES_PER_MS;
        match self.runs.last_mut() {
            _ if bytes == 0 => {}
            Some(run) if run.end_ms <= end_ms && start_ms <= run.end_ms + SLACK_MS => {
                *run = Run { end_ms, bytes: run.bytes + bytes };
            }
            _ => self.runs.push(Run { end_ms, bytes }),
        }
    }

    pub fn bytes(&self) -> usize {
        self.pcm.len()
    }

    pub fn clear(&mut self) {
        self.pcm.clear();
        self.runs.clear();
    }
}

pub(super) struct Wav {
    file: File,
    /// The sample after the last run.
    next: Option<i64>,
    samples: u32,
}

impl Wav {
    pub fn new(file: File) -> io::Result<Self> {
        let mut wav = Self { file, next: None, samples: 0 };
        wav.write_header()?;
        Ok(wav)
    }

    /// Leaves a complete file each time, in case there is no next time.
    pub fn write(&mut self, audio: &Runs) -> io::Result<()> {
        let mut rest = &audio.pcm[..];
        for run in &audio.runs {
            let pcm;
            (pcm, rest) = rest.split_at(run.bytes);
            self.place(run.end_ms, pcm)?;
        }
        if audio.runs.is_empty() { Ok(()) } else { self.write_header() }
    }

    fn place(&mut self, end_ms: f64, pcm: &[u8]) -> io::Result<()> {
        let len = pcm.len() as i64 / 2;
        let wanted = (end_ms * SAMPLES_PER_MS).round() as i64 - len;
        let is_close = |next: &i64| next.abs_diff(wanted) as f64 <= SLACK_MS * SAMPLES_PER_MS;
        let start = self.next.filter(is_close).unwrap_or(wanted);
        self.next = Some(start + len);

        let (from, to) = (start.max(0), (start + len).min(MAX_SAMPLES));
        if from < to {
            // Seeking past the end leaves silence behind.
            self.file.seek(SeekFrom::Start(u64::from(HEADER_BYTES) + 2 * from as u64))?;
            self.file.write_all(&pcm[2 * (from - start) as usize..2 * (to - start) as usize])?;
            self.samples = self.samples.max(to as u32);
        }
        Ok(())
    }

    fn write_header(&mut self) -> io::Result<()> {
        let data_bytes = 2 * self.samples;
        let (pcm_mono, two_bytes_of_16_bits) = ([1, 0, 1, 0], [2, 0, 16, 0]);
        let header: [[u8; 4]; HEADER_BYTES as usize / 4] = [
            *b"RIFF",
            (HEADER_BYTES - 8 + data_bytes).to_le_bytes(),
            *b"WAVE",
            *b"fmt ",
            16_u32.to_le_bytes(),
            pcm_mono,
            SAMPLE_RATE.to_le_bytes(),
            (2 * SAMPLE_RATE).to_le_bytes(),
            two_bytes_of_16_bits,
            *b"data",
            data_bytes.to_le_bytes(),
        ];
        self.file.rewind()?;
        self.file.write_all(header.as_flattened())
    }
}
