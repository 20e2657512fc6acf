/* A phone agent that plays a prompt over RTP and lets the caller cut in.
 *
 *     cc rtp_agent.c $(pkg-config --cflags --libs bargein) -o rtp_agent
 *     sox prompt.wav -r 8000 -c 1 prompt.ul
 *     ./rtp_agent prompt.ul [PORT [ADDRESS]]
 *
 * It waits for mu-law or A-law RTP, on 127.0.0.1:4000 unless told otherwise, and answers the first
 * sender in kind. The prompt plays through an "mm-hm", and stops if the caller says more or presses
 * a key. Then the program exits, where a real agent would answer the caller's turn.
 */
#define _POSIX_C_SOURCE 200809L

#include <bargein.h>
#include <netdb.h>
#include <poll.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <time.h>
#include <unistd.h>

#include "rtp.h"

enum {
    RATE = 8000,
    FRAME_MS = 20,
    FRAME_LEN = RATE / 1000 * FRAME_MS,
    PROMPT = 1 /* the number of the agent's one speech */
};

typedef struct {
    int socket;
    jitter_buffer incoming;
    rtp_packet outgoing;
    bargein_line *line;
    bargein_actions *actions;
    bool is_over;
} phone_call;

static void fail(const char *what) {
    perror(what);
    exit(EXIT_FAILURE);
}

static void check(bargein_status status) {
    if (status == BARGEIN_OK) return;
    fprintf(stderr, "bargein: %s\n", bargein_last_error());
    exit(EXIT_FAILURE);
}

static double now_ms(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec * 1e3 + (double)now.tv_nsec / 1e6;
}

static bargein_line *new_line(bargein_encoding encoding) {
    bargein_settings *settings;
    bargein_line *line;
    check(bargein_settings_new(&settings));
    check(bargein_settings_set_bool(settings, "has_stt", false));
    check(bargein_line_new(RATE, encoding, settings, NULL, false, &line));
    bargein_settings_free(settings);
    return line;
}

/* Prints the actions of the call that returned `status`. The line has already carried them out. */
static void report(phone_call *call, bargein_status status) {
    check(status);
    for (size_t i = 0; i < bargein_actions_len(call->actions); i++) {
        const bargein_action *action = bargein_actions_get(call->actions, i);
        if (action->type == BARGEIN_ACTION_VERDICT) continue;
        printf("%6.0f ms  %s (%s)\n", action->t_ms, bargein_action_type_name(action->type),
               bargein_reason_name(action->reason));
        if (action->type == BARGEIN_ACTION_TURN) {
            /* This is the audio for a speech-to-speech model, or for an STT. */
            printf("%6.0f ms  the turn has %zu samples\n", action->t_ms, action->data_size);
        }
        call->is_over |= action->type == BARGEIN_ACTION_INTERRUPT;
        call->is_over |= action->type == BARGEIN_ACTION_PLAYED;
    }
}

/* RFC 3550 asks that these cannot be guessed. */
static void start_stream(rtp_packet *packet, uint8_t type) {
    uint32_t random[3];
    FILE *source = fopen("/dev/urandom", "rb");
    if (source == NULL || fread(random, sizeof random, 1, source) != 1) fail("/dev/urandom");
    fclose(source);
    *packet = (rtp_packet){.marker = true, .type = type, .sequence = (uint16_t)random[0],
                           .timestamp = random[1], .source = random[2]};
}

static int listen_on(const char *address, const char *port) {
    struct addrinfo hints = {.ai_socktype = SOCK_DGRAM, .ai_flags = AI_NUMERICHOST}, *local;
    int error = getaddrinfo(address, port, &hints, &local);
    if (error != 0) {
        fprintf(stderr, "%s port %s: %s\n", address, port, gai_strerror(error));
        exit(EXIT_FAILURE);
    }
    int fd = socket(local->ai_family, local->ai_socktype, local->ai_protocol);
    if (fd < 0 || bind(fd, local->ai_addr, local->ai_addrlen) != 0) fail("cannot listen");

    /* Port 0 means any, so say which it is. */
    char bound[8];
    if (getsockname(fd, local->ai_addr, &local->ai_addrlen) != 0) fail("getsockname");
    getnameinfo(local->ai_addr, local->ai_addrlen, NULL, 0, bound, sizeof bound, NI_NUMERICSERV);
    printf("listening on %s port %s\n", address, bound);
    freeaddrinfo(local);
    return fd;
}

/* Waits for the first audio, and from then on talks with its sender alone. */
static void answer(phone_call *call) {
    for (;;) {
        uint8_t bytes[2048];
        rtp_packet packet;
        struct sockaddr_storage peer;
        socklen_t size = sizeof peer;
        ssize_t len = recvfrom(call->socket, bytes, sizeof bytes, 0, (void *)&peer, &size);
        if (len < 0) fail("recvfrom");
        if (!rtp_parse(bytes, (size_t)len, &packet)) continue;
        if (packet.type != RTP_PCMU && packet.type != RTP_PCMA) continue;
        if (connect(call->socket, (void *)&peer, size) != 0) fail("connect");
        jitter_put(&call->incoming, &packet);
        start_stream(&call->outgoing, packet.type);
        call->line = new_line(packet.type == RTP_PCMU ? BARGEIN_ENCODING_MULAW : BARGEIN_ENCODING_ALAW);
        return;
    }
}

/* Takes packets in until the clock reads `until`. Returns the key that was pressed, or 0. */
static char receive(phone_call *call, double until) {
    char key = 0;
    struct pollfd wire = {.fd = call->socket, .events = POLLIN};
    for (;;) {
        double left = until - now_ms();
        if (poll(&wire, 1, left > 0 ? (int)left + 1 : 0) <= 0) return key;
        uint8_t bytes[2048];
        rtp_packet packet;
        ssize_t len = recv(call->socket, bytes, sizeof bytes, 0);
        if (len < 0 || !rtp_parse(bytes, (size_t)len, &packet)) continue;
        if (packet.type == call->outgoing.type) jitter_put(&call->incoming, &packet);
        if (packet.type == RTP_TELEPHONE_EVENT && packet.len > 0 && packet.payload[0] < 16) {
            key = "0123456789*#ABCD"[packet.payload[0]];
        }
    }
}

/* The line takes audio in any amount, as fast as a TTS makes it. */
static void say(phone_call *call, FILE *prompt) {
    uint8_t chunk[4096];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, prompt)) > 0;) {
        report(call, bargein_line_say(call->line, 0, PROMPT, chunk, size, BARGEIN_ENCODING_MULAW,
                                      RATE, 1, NULL, 0, call->actions));
    }
    report(call, bargein_line_finish(call->line, 0, PROMPT, call->actions));
}

static void send_frame(phone_call *call, const uint8_t frame[FRAME_LEN]) {
    rtp_packet packet = call->outgoing;
    packet.payload = frame;
    packet.len = FRAME_LEN;
    uint8_t bytes[RTP_HEADER_LEN + FRAME_LEN];
    /* A packet that cannot be sent is one more lost packet. */
    send(call->socket, bytes, rtp_format(&packet, bytes), 0);
    call->outgoing.marker = false;
    call->outgoing.sequence++;
    call->outgoing.timestamp += FRAME_LEN;
}

/* One turn of the loop for each frame. */
static void run(phone_call *call) {
    bargein_line *line = call->line;
    bargein_actions *actions = call->actions;
    double start = now_ms(), t = 0;
    while (!call->is_over) {
        t += FRAME_MS;
        char key[] = {receive(call, start + t), 0};
        if (*key) report(call, bargein_engine_keypad(line, t, key, actions));

        uint8_t heard[JITTER_LEN], frame[FRAME_LEN];
        size_t len = jitter_take(&call->incoming, heard, FRAME_LEN);
        report(call, bargein_line_hear(line, t, heard, len, actions));
        report(call, bargein_line_play(line, t, frame, sizeof frame, actions));
        send_frame(call, frame);
    }
    report(call, bargein_engine_close(line, t, actions));
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 4) {
        fprintf(stderr, "usage: %s PROMPT.ul [PORT [ADDRESS]]\n", argv[0]);
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    FILE *prompt = fopen(argv[1], "rb");
    if (prompt == NULL) fail(argv[1]);
    phone_call call = {0};
    check(bargein_actions_new(&call.actions));
    /* A process's first line loads the audio model, which a caller should not wait for. */
    bargein_line_free(new_line(BARGEIN_ENCODING_MULAW));
    call.socket = listen_on(argc > 3 ? argv[3] : "127.0.0.1", argc > 2 ? argv[2] : "4000");

    answer(&call);
    say(&call, prompt);
    run(&call);

    bargein_actions_free(call.actions);
    bargein_line_free(call.line);
    close(call.socket);
    fclose(prompt);
    return EXIT_SUCCESS;
}
