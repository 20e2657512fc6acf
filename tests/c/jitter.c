/* The RTP example's jitter buffer, in virtual time. */
#include "../../examples/c/rtp.h"
#include "check.h"

enum { FRAME = 160, BURST = 15 };

static void put(jitter_buffer *buffer, uint8_t type, uint32_t number) {
    uint8_t payload[FRAME];
    memset(payload, (int)(number % 100), FRAME);
    rtp_packet packet = {.type = type, .timestamp = number * FRAME, .payload = payload, .len = FRAME};
    jitter_put(buffer, &packet);
}

static void the_delay_shrinks_after_a_burst_and_no_sample_is_lost(void) {
    jitter_buffer buffer = {0};
    uint8_t samples[JITTER_LEN];
    uint32_t sent = 0;
    size_t heard = 0;
    while (sent < BURST) put(&buffer, RTP_PCMU, sent++);
    for (int tick = 0; tick < 100; tick++) {
        put(&buffer, RTP_PCMU, sent++);
        size_t len = jitter_take(&buffer, samples, FRAME);
        for (size_t i = 0; i < len; i++, heard++) {
            CHECK(heard < JITTER_DELAY || samples[i] == (heard - JITTER_DELAY) / FRAME % 100);
        }
    }
    CHECK(sent * FRAME - buffer.next == JITTER_DELAY);
}

static void what_never_comes_is_silence_in_either_law(void) {
    const uint8_t types[] = {RTP_PCMU, RTP_PCMA}, silences[] = {MULAW_SILENCE, ALAW_SILENCE};
    for (size_t law = 0; law < COUNT(types); law++) {
        jitter_buffer buffer = {0};
        uint8_t samples[JITTER_LEN];
        put(&buffer, types[law], 0);
        for (int tick = 0; tick < 100; tick++) {
            CHECK(jitter_take(&buffer, samples, FRAME) == FRAME);
            CHECK(samples[0] == (tick == JITTER_DELAY / FRAME ? 0 : silences[law]));
        }
    }
}

int main(void) {
    the_delay_shrinks_after_a_burst_and_no_sample_is_lost();
    what_never_comes_is_silence_in_either_law();
}
