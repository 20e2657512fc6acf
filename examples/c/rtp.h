/* Just enough RTP (RFC 3550) for rtp_agent.c: packets and a jitter buffer, for G.711. */
#ifndef RTP_H
#define RTP_H

#include <stdbool.h>
#include <stdint.h>
#include <string.h>

enum {
    RTP_HEADER_LEN = 12,
    RTP_PCMU = 0,              /* the payload type of mu-law */
    RTP_PCMA = 8,              /* and of A-law */
    RTP_TELEPHONE_EVENT = 101, /* the usual payload type of key presses; a real call's SDP says */
    MULAW_SILENCE = 0xff,
    ALAW_SILENCE = 0xd5,
    JITTER_DELAY = 480, /* a packet may be this many samples (60 ms) late */
    JITTER_LEN = 4096,  /* a power of two, so that timestamps may wrap */
    JITTER_WINDOW = 4000, /* the delay is checked each time that this many samples have been taken */
    JITTER_MAX_STRAYS = 3
};

typedef struct {
    bool marker;
    uint8_t type;
    uint16_t sequence;
    uint32_t timestamp;
    uint32_t source;
    const uint8_t *payload;
    size_t len;
} rtp_packet;

static inline uint32_t read_be(const uint8_t *bytes, int width) {
    uint32_t value = 0;
    for (int i = 0; i < width; i++) value = value << 8 | bytes[i];
    return value;
}

static inline void write_be(uint8_t *bytes, int width, uint32_t value) {
    for (int i = width - 1; i >= 0; i--, value >>= 8) bytes[i] = (uint8_t)value;
}

/* Finds the payload among the contributing sources, extension and padding. False if there is none. */
static inline bool rtp_parse(const uint8_t *bytes, size_t len, rtp_packet *packet) {
    if (len < RTP_HEADER_LEN || bytes[0] >> 6 != 2) return false;
    size_t start = RTP_HEADER_LEN + 4 * (size_t)(bytes[0] & 0x0f);
    if (bytes[0] & 0x10) {
        if (start + 4 > len) return false;
        start += 4 + 4 * (size_t)read_be(bytes + start + 2, 2);
    }
    size_t padding = bytes[0] & 0x20 ? bytes[len - 1] : 0;
    if (start + padding >= len) return false;
    *packet = (rtp_packet){
        .marker = bytes[1] >> 7,
        .type = bytes[1] & 0x7f,
        .sequence = (uint16_t)read_be(bytes + 2, 2),
        .timestamp = read_be(bytes + 4, 4),
        .source = read_be(bytes + 8, 4),
        .payload = bytes + start,
        .len = len - start - padding,
    };
    return true;
}

/* Writes the packet and returns its length. */
static inline size_t rtp_format(const rtp_packet *packet, uint8_t *bytes) {
    bytes[0] = 2 << 6;
    bytes[1] = (uint8_t)(packet->marker << 7 | packet->type);
    write_be(bytes + 2, 2, packet->sequence);
    write_be(bytes + 4, 4, packet->timestamp);
    write_be(bytes + 8, 4, packet->source);
    memcpy(bytes + RTP_HEADER_LEN, packet->payload, packet->len);
    return RTP_HEADER_LEN + packet->len;
}

/* Each sample is stored at its timestamp. So packets may come twice or out of order, and whatever
 * never comes, lost or suppressed, is read as silence. Start with it zeroed, and put before taking. */
typedef struct {
    bool started;
    uint32_t source;
    uint32_t next; /* the timestamp of the next sample to take */
    int strays;    /* packets in a row that were too late or too early */
    size_t taken;  /* samples in this window */
    size_t least_wait; /* the shortest that any packet of this window had to wait, in samples */
    uint8_t silence;
    uint8_t samples[JITTER_LEN];
} jitter_buffer;

static inline void jitter_put(jitter_buffer *buffer, const rtp_packet *packet) {
    if (packet->len > JITTER_LEN - JITTER_DELAY) return;
    bool same_source = buffer->started && packet->source == buffer->source;
    bool fits = (uint32_t)(packet->timestamp - buffer->next) <= JITTER_LEN - packet->len;
    if (same_source && !fits && ++buffer->strays < JITTER_MAX_STRAYS) return;
    if (!same_source || !fits) {
        /* A new stream, or the sender's clock has jumped or drifted: follow it. */
        buffer->started = true;
        buffer->source = packet->source;
        buffer->next = packet->timestamp - JITTER_DELAY;
        buffer->least_wait = JITTER_DELAY;
        buffer->silence = packet->type == RTP_PCMA ? ALAW_SILENCE : MULAW_SILENCE;
        memset(buffer->samples, buffer->silence, JITTER_LEN);
    }
    size_t wait = (uint32_t)(packet->timestamp - buffer->next);
    if (wait < buffer->least_wait) buffer->least_wait = wait;
    buffer->strays = 0;
    for (size_t i = 0; i < packet->len; i++) {
        buffer->samples[(packet->timestamp + i) % JITTER_LEN] = packet->payload[i];
    }
}

/* Takes `len` samples, and returns how many it took. If every packet of a window came earlier than it
 * had to, it takes more, which shortens the delay and loses nothing. `samples` has room for JITTER_LEN. */
static inline size_t jitter_take(jitter_buffer *buffer, uint8_t *samples, size_t len) {
    if ((buffer->taken += len) >= JITTER_WINDOW) {
        bool has_packets = buffer->least_wait < JITTER_LEN;
        if (has_packets && buffer->least_wait > JITTER_DELAY) len += buffer->least_wait - JITTER_DELAY;
        if (len > JITTER_LEN) len = JITTER_LEN;
        buffer->taken = 0;
        buffer->least_wait = JITTER_LEN;
    }
    for (size_t i = 0; i < len; i++) {
        uint8_t *slot = &buffer->samples[buffer->next++ % JITTER_LEN];
        samples[i] = *slot;
        *slot = buffer->silence;
    }
    return len;
}

#endif
