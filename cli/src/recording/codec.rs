//! From a track's packets to interleaved samples.

use anyhow::{Result, anyhow};
use opus_rs::OpusDecoder;
use symphonia::core::codecs::audio::well_known::CODEC_ID_OPUS;
use symphonia::core::codecs::audio::{AudioCodecParameters, AudioDecoder};
use symphonia::core::errors::Error;
use symphonia::core::packet::Packet;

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
        let rate = parameters.sample_rate.unwrap_or(0);
        let channels = parameters.channels.as_ref().map_or(0, |channels| channels.count());
        let decoder = if parameters.codec == CODEC_ID_OPUS {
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
                let len = packet.block_dur().get() as usize;
                let mut block = vec![0.0; len * self.channels];
                decoder.decode(&packet.data, len, &mut block).map_err(Error::DecodeError)?;
                let valid = block.iter().skip(packet.trim_start.get() as usize * self.channels);
                let valid = valid.take(packet.dur.get() as usize * self.channels);
                out.extend(valid.map(|sample| (sample * 32_768.0) as i16));
            }
        }
        Ok(())
    }
}
