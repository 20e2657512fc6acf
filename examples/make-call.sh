#!/bin/sh
# Makes call.wav beside this script, with espeak-ng and sox. The caller is on the left channel and the
# agent on the right. The caller says "uh-huh" at 2.6 s, clears their throat at 5.6 s, and cuts in at
# 11.0 s, for which the agent gives way.
set -eu
out="$(cd "$(dirname "$0")" && pwd)/call.wav"
scratch="$(mktemp -d)"
trap 'rm -r "$scratch"' EXIT
cd "$scratch"

# say FILE VOICE START_SECONDS TEXT [SOX_EFFECT...]
say() {
    file=$1 voice=$2 start=$3 text=$4
    shift 4
    espeak-ng -v "$voice" -s 165 -w said.wav "$text"
    sox -R said.wav "$file" gain -6 silence 1 0.01 0.5% "$@" rate 8000 pad "$start"
}

say offer.wav en-us+f3 0.4 "I have found a table for four on Monday at seven in the evening. \
It is by the window, with a view of the harbour, and the kitchen can do a vegetarian menu. \
I will go ahead and book that for you now, and send the details to your phone." fade 0 11.6 0.05
say reply.wav en-us+f3 15.2 "Tuesday it is."
say backchannel.wav en-gb 2.6 "Uh-huh" tempo 1.2
say throat.wav en-gb+croak 5.6 "Ahem" tempo 0.6
say objection.wav en-gb 11.0 "Wait, no, not Monday. I need it on Tuesday."

sox -R -m -v 1 backchannel.wav -v 1 throat.wav -v 1 objection.wav caller.wav
sox -R -m -v 1 offer.wav -v 1 reply.wav agent.wav
sox -R -M caller.wav agent.wav -b 16 "$out"
