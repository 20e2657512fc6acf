//! From a track's packets to interleaved samples.

use anyhow::{Result, anyhow};
use opus_rs::OpusDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error;
use symphonia::core::packet::Packet;

const OPUS_RATE: u32 = 48_000;

pub(super) struct Codec {
    pub rate: u32,
    pub channels: usize,
    decoder: Decoder,
}

enum Decoder {
    Symphonia(Box<dyn AudioDecoder>),
    Opus(Box<OpusDecoder>),
}

impl Codec {
    pub fn new(parameters: &AudioCodecParameters) -> Result<Self> {
        let is_opus = parameters.codec == CODEC_ID_OPUS;
        let rate = if is_opus { OPUS_RATE } else { parameters.sample_rate.unwrap_or(0) };
        let channels = parameters.channels.as_ref().map_or(0, |channels| channels.count());
        let decoder = if is_opus {
            let opus = OpusDecoder::new(rate as i32, channels);
            Decoder::Opus(Box::new(opus.map_err(|cause| anyhow!("Opus: {cause}"))?))
        } else {
            let codecs = symphonia::default::get_codecs();
            Decoder::Symphonia(codecs.make_audio_decoder(parameters, &Default::default())?)
        };
        Ok(Self { rate, channels, decoder })
    }

    /// Appends the packet's samples, or on an error none.
    pub fn decode(&mut self, packet: &Packet, out: &mut Vec<i16>) -> Result<(), Error> {
        match &mut self.decoder {
            Decoder::Symphonia(decoder) => {
                let (audio, kept) = (decoder.decode(packet)?, out.len());
                if (audio.spec().rate(), audio.num_planes()) != (self.rate, self.channels) {
                    return Err(Error::ResetRequired);
                }
                out.resize(kept + audio.samples_interleaved(), 0);
                audio.copy_to_slice_interleaved(&mut out[kept..]);
            }
            Decoder::Opus(decoder) => {
                let len = opus_len(&packet.data).ok_or(Error::DecodeError("an empty packet"))?;
                let mut block = vec![0.0; len * self.channels];
                decoder.decode(&packet.data, len, &mut block).map_err(Error::DecodeError)?;
                let [start, end] =
                    [packet.trim_start, packet.trim_end].map(|trim| trim.get() as usize);
                let valid = block.iter().take(len.saturating_sub(end) * self.channels);
                let valid = valid.skip(start * self.channels);
                out.extend(valid.map(|sample| (sample * 32_768.0) as i16));
            }
        }
        Ok(())
    }
}

/// The samples in an Opus packet, by its first bytes (RFC 6716, section 3.1).
fn opus_len(packet: &[u8]) -> Option<usize> {
    let configuration = usize::from(packet.first()? >> 3);
    let frame = match configuration {
        ..12 => [480, 960, 1920, 2880][configuration % 4],
        12..16 => [480, 960][configuration % 2],
        _ => 120 << (configuration % 4),
    };
    let frames = match packet[0] & 3 {
        0 => 1,
        3 => usize::from(packet.get(1)? & 0x3f),
        _ => 2,
    };
    Some(frame * frames)
}
