#!/bin/sh
# Makes the files here with ffmpeg: 4.4 s of the example call, with a false interruption 1 s in.
set -eu
cd "$(dirname "$0")"
clip() { ffmpeg -v error -y -ss 4.6 -t 4.4 -i ../../../examples/call.wav -bitexact "$@"; }
clip -c:a pcm_mulaw mulaw.wav
clip -c:a adpcm_ima_wav adpcm.wav
clip clip.flac
clip -ar 22050 -b:a 32k clip.mp3
clip -c:a libvorbis vorbis.ogg
clip -ar 48000 -c:a libopus -b:a 32k opus.ogg
clip -ar 16000 -b:a 48k aac.m4a
clip -ar 48000 -c:a libopus -b:a 32k -live 1 opus.webm
clip -af 'pan=mono|c0=c0' -c:a libgsm_ms gsm-caller.wav
clip -af 'pan=mono|c0=c1' -c:a libgsm_ms gsm-agent.wav
