//! An audio file, read 10 ms at a time.

use std::fs::File;
use std::io::ErrorKind;
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, anyhow, bail, ensure};
use bargein::{Frame, Samples};
use symphonia::core::codecs::audio::AudioDecoder;
use symphonia::core::errors::Error;
use symphonia::core::formats::{FormatReader, TrackType};
use symphonia::core::io::MediaSourceStream;

use crate::terminal::{clock, warn};

pub const FRAME_MS: f64 = 10.0;
const FRAMES_A_SECOND: u64 = 100;

pub struct Recording {
    path: PathBuf,
    format: Box<dyn FormatReader>,
    decoder: Box<dyn AudioDecoder>,
    track: u32,
    rate: u32,
    channels: usize,
    /// Samples a channel, if the file says.
    stated_len: Option<u64>,
    /// Interleaved samples, of which the first `taken` have been handed out.
    decoded: Vec<i16>,
    taken: usize,
    /// Whole frames, and samples a channel, handed out so far.
    frames: u64,
    position: u64,
    has_ended: bool,
    is_damaged: bool,
}

/// Interleaved samples, and the time at which they end.
#[derive(Clone, Copy)]
pub struct Piece<'a> {
    pub end_ms: f64,
    pub samples: &'a [i16],
    pub frame: Frame<'a>,
}

impl Recording {
    pub fn open(path: &Path) -> Result<Self> {
        Self::probe(path).with_context(|| path.display().to_string())
    }

    fn probe(path: &Path) -> Result<Self> {
        let source = MediaSourceStream::new(Box::new(File::open(path)?), Default::default());
        let format = symphonia::default::get_probe()
            .probe(&Default::default(), source, Default::default(), Default::default())
            .context("cannot read it as WAV, FLAC, MP3 or Ogg Vorbis audio")?;
        let track = format.default_track(TrackType::Audio).context("it has no audio track")?;
        let unknown_codec = || anyhow!("its codec is not supported; convert it to WAV or FLAC");
        let codec =
            track.codec_params.as_ref().and_then(|p| p.audio()).ok_or_else(unknown_codec)?;
        let decoder = symphonia::default::get_codecs()
            .make_audio_decoder(codec, &Default::default())
            .with_context(unknown_codec)?;
        let rate = codec.sample_rate.unwrap_or(0);
        let channels = codec.channels.as_ref().map_or(0, |channels| channels.count());
        Frame::new(Samples::Silence(0), rate, channels as u32)?;
        Ok(Self {
            path: path.into(),
            track: track.id,
            stated_len: track.num_frames,
            format,
            decoder,
            rate,
            channels,
            decoded: Vec::new(),
            taken: 0,
            frames: 0,
            position: 0,
            has_ended: false,
            is_damaged: false,
        })
    }

    pub fn rate(&self) -> u32 {
        self.rate
    }

    pub fn channels(&self) -> usize {
        self.channels
    }

    pub fn stated_ms(&self) -> Option<f64> {
        self.stated_len.map(|len| self.ms(len))
    }

    /// The next frame, if there is one that ends by `limit_ms`. The last may be short.
    pub fn next_until(&mut self, limit_ms: f64) -> Result<Option<Piece<'_>>> {
        // At 22.05 kHz a frame is no whole number of samples, so each end is worked out afresh.
        let wanted = ((self.frames + 1) * u64::from(self.rate) / FRAMES_A_SECOND) - self.position;
        let available = |this: &Self| ((this.decoded.len() - this.taken) / this.channels) as u64;
        while available(self) < wanted && !self.has_ended {
            self.decode().with_context(|| self.place())?;
        }
        let len = available(self).min(wanted);
        let end_ms = match len == wanted {
            true => (self.frames + 1) as f64 * FRAME_MS,
            false => self.ms(self.position + len),
        };
        if len == 0 || end_ms > limit_ms {
            return Ok(None);
        }
        let samples = &self.decoded[self.taken..][..len as usize * self.channels];
        self.taken += samples.len();
        (self.frames, self.position) = (self.frames + 1, self.position + len);
        let frame = Frame::new(Samples::S16(samples), self.rate, self.channels as u32)?;
        Ok(Some(Piece { end_ms, samples, frame }))
    }

    fn decode(&mut self) -> Result<()> {
        self.decoded.drain(..std::mem::take(&mut self.taken));
        let packet = match self.format.next_packet() {
            Ok(Some(packet)) if packet.track_id != self.track => return Ok(()),
            Ok(Some(packet)) => packet,
            Ok(None) => {
                self.has_ended = true;
                return Ok(());
            }
            Err(Error::IoError(error)) if error.kind() == ErrorKind::UnexpectedEof => {
                warn(format_args!("{}: the audio ends sooner than its header says", self.place()));
                self.has_ended = true;
                return Ok(());
            }
            Err(Error::ResetRequired) => bail!("a second stream starts; convert it to WAV or FLAC"),
            Err(error) => bail!(error),
        };
        let kept = self.decoded.len();
        match self.decoder.decode(&packet) {
            Ok(audio) => {
                let is_same =
                    audio.spec().rate() == self.rate && audio.num_planes() == self.channels;
                ensure!(is_same, "the rate or the channels change; convert it to WAV or FLAC");
                self.decoded.resize(kept + audio.samples_interleaved(), 0);
                audio.copy_to_slice_interleaved(&mut self.decoded[kept..]);
            }
            // Silence in its place keeps all later times right.
            Err(error @ (Error::DecodeError(_) | Error::IoError(_))) => {
                if !std::mem::replace(&mut self.is_damaged, true) {
                    warn(format_args!(
                        "{}: damaged audio counts as silence: {error}",
                        self.place()
                    ));
                }
                self.decoded.resize(kept + packet.dur.get() as usize * self.channels, 0);
            }
            Err(error) => bail!(error),
        }
        Ok(())
    }

    fn ms(&self, samples: u64) -> f64 {
        samples as f64 * 1000.0 / f64::from(self.rate)
    }

    fn place(&self) -> String {
        format!("{} at {}", self.path.display(), clock(self.ms(self.position)))
    }
}
