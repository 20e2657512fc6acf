//! The kinds of WAV file that phone systems write and symphonia refuses, as ones that it reads.

use std::fs::File;
use std::io::{self, BufReader, Cursor, Read, Seek};

use anyhow::{Context, Result, ensure};
use oxideav_gsm::{DecoderState, MSGSM_BLOCK_LEN, UnpackedFrame};
use symphonia::core::io::{MediaSource, ReadOnlySource};

const PCM: u16 = 1;
const A_LAW: u16 = 6;
const MU_LAW: u16 = 7;
const GSM: u16 = 0x31;
const EXTENSIBLE: u16 = 0xfffe;
/// What a recorder writes for a length that it does not know yet, if not 0.
const UNKNOWN: u32 = u32::MAX;
const MAX_FORMAT_BYTES: u32 = 1024;

/// Any other kind of file comes back as it is.
pub(super) fn regular(mut file: File) -> Result<Box<dyn MediaSource>> {
    let mut start = Vec::new();
    (&mut file).take(12).read_to_end(&mut start)?;
    if !(matches!(start.get(..4), Some(b"RIFF" | b"RF64" | b"BW64")) && start.ends_with(b"WAVE")) {
        return Ok(match file.rewind() {
            Ok(()) => Box::new(file),
            Err(_) => Box::new(ReadOnlySource::new(Cursor::new(start).chain(file))),
        });
    }
    let mut file = BufReader::new(file);
    let (mut format, len) = read_header(&mut file).context("its WAV header is damaged")?;
    let data = file.take(len.unwrap_or(u64::MAX));
    let tag_at =
        |format: &[u8], at: usize| Some(u16::from_le_bytes(*format.get(at..)?.first_chunk()?));
    let tag = tag_at(&format, 0).filter(|&tag| tag != EXTENSIBLE).or(tag_at(&format, 24));
    match tag {
        Some(tag @ (A_LAW | MU_LAW)) => {
            format = [&tag.to_le_bytes(), &format[2..16], &[0, 0]].concat();
            Ok(wav(&format, len, data))
        }
        Some(GSM) => {
            // The channels and the rate stay. Each sample becomes two bytes.
            format = [&PCM.to_le_bytes(), &format[2..12], &[2, 0, 16, 0]].concat();
            Ok(wav(
                &format,
                None,
                Gsm { data, decoder: DecoderState::new(), pcm: Cursor::default() },
            ))
        }
        _ => Ok(wav(&format, len, data)),
    }
}

/// Reads up to the audio. Returns the `fmt ` chunk, and the audio's length if that is stated.
fn read_header(file: &mut impl Read) -> Result<(Vec<u8>, Option<u64>)> {
    let (mut format, mut long_len) = (Vec::new(), None);
    loop {
        let mut head = [[0; 4]; 2];
        file.read_exact(head.as_flattened_mut())?;
        let (name, len) = (&head[0], u32::from_le_bytes(head[1]));
        let mut chunk = file.take(u64::from(len).next_multiple_of(2));
        match name {
            b"data" => {
                ensure!(format.len() >= 16, "it does not give the format");
                let len = if len == UNKNOWN { long_len } else { Some(len.into()) };
                return Ok((format, len.filter(|&len| len > 0)));
            }
            b"fmt " if len <= MAX_FORMAT_BYTES => drop(chunk.read_to_end(&mut format)?),
            b"ds64" => {
                let mut lens = [[0; 8]; 2];
                chunk.read_exact(lens.as_flattened_mut())?;
                long_len = Some(u64::from_le_bytes(lens[1]));
            }
            _ => {}
        }
        io::copy(&mut chunk, &mut io::sink())?;
    }
}

fn wav(
    format: &[u8],
    len: Option<u64>,
    data: impl Read + Send + Sync + 'static,
) -> Box<dyn MediaSource> {
    let len = len.and_then(|len| len.try_into().ok()).unwrap_or(UNKNOWN);
    let [riff_len, format_len, len] = [UNKNOWN, format.len() as u32, len].map(u32::to_le_bytes);
    let header =
        [b"RIFF", &riff_len, b"WAVE", b"fmt ", &format_len, format, b"data", &len[..]].concat();
    Box::new(ReadOnlySource::new(Cursor::new(header).chain(data)))
}

/// Reads GSM 06.10 as 16-bit samples.
struct Gsm<R> {
    data: R,
    decoder: DecoderState,
    pcm: Cursor<Vec<u8>>,
}

impl<R: Read> Read for Gsm<R> {
    fn read(&mut self, out: &mut [u8]) -> io::Result<usize> {
        if self.pcm.position() == self.pcm.get_ref().len() as u64 {
            let mut block = [0; MSGSM_BLOCK_LEN];
            match self.data.read_exact(&mut block) {
                Err(error) if error.kind() == io::ErrorKind::UnexpectedEof => return Ok(0),
                other => other?,
            }
            let frames = UnpackedFrame::pair_from_msgsm_block(&block).map_err(io::Error::other)?;
            let samples = <[_; 2]>::from(frames)
                .into_iter()
                .flat_map(|frame| self.decoder.decode_frame(&frame));
            self.pcm = Cursor::new(samples.flat_map(i16::to_le_bytes).collect());
        }
        self.pcm.read(out)
    }
}
