/* A phone agent that plays a prompt over RTP and lets the caller cut in.
 *
 *     cc rtp_agent.c $(pkg-config --cflags --libs bargein) -o rtp_agent
 *     sox prompt.wav -r 8000 -c 1 prompt.ul
 *     ./rtp_agent prompt.ul [PORT [ADDRESS]]
 *
 * It waits for 8 kHz mu-law RTP, on 127.0.0.1:4000 unless told otherwise, and answers the first
 * sender. The prompt plays through an "mm-hm", pauses when the caller says more, resumes if that was
 * all, and stops if the caller goes on or presses a key. Then the program exits.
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
    PROMPT = 1,            /* the session's handle for the agent's one speech */
    RESUME_AFTER_MS = 1000 /* of silence from the caller */
};

typedef struct {
    int socket;
    jitter_buffer incoming;
    rtp_packet outgoing;
    FILE *prompt;
    bool is_paused, is_cut;
    bargein_session *session;
    bargein_actions *actions;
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

static bargein_session *new_session(void) {
    bargein_settings *settings;
    bargein_session *session;
    check(bargein_settings_new(&settings));
    check(bargein_settings_set_text(settings, "vad", "builtin"));
    check(bargein_settings_set_bool(settings, "has_stt", false));
    check(bargein_settings_set_number(settings, "false_interruption_timeout_ms", RESUME_AFTER_MS));
    check(bargein_session_new(settings, NULL, false, &session));
    bargein_settings_free(settings);
    return session;
}

/* Carries out the commands of the event that returned `status`, and prints the reasons. */
static void carry_out(phone_call *call, bargein_status status) {
    check(status);
    for (size_t i = 0; i < bargein_commands_len(call->actions); i++) {
        switch (bargein_commands_get(call->actions, i)->type) {
        case BARGEIN_COMMAND_PAUSE_OUTPUT: call->is_paused = true; break;
        case BARGEIN_COMMAND_RESUME_OUTPUT: call->is_paused = false; break;
        case BARGEIN_COMMAND_CUT: call->is_cut = true; break;
        }
    }
    for (size_t i = 0; i < bargein_actions_len(call->actions); i++) {
        const bargein_action *action = bargein_actions_get(call->actions, i);
        if (action->type == BARGEIN_ACTION_VERDICT) continue;
        printf("%6.0f ms  %s (%s)\n", action->t_ms, bargein_action_type_name(action->type),
               bargein_reason_name(action->reason));
    }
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
        if (!rtp_parse(bytes, (size_t)len, &packet) || packet.type != RTP_PCMU) continue;
        if (connect(call->socket, (void *)&peer, size) != 0) fail("connect");
        jitter_put(&call->incoming, &packet);
        return;
    }
}

/* Takes packets in until the clock reads `until`. Returns the key that was pressed, or 0. */
static char receive(phone_call *call, double until) {
    char key = 0;
    struct pollfd line = {.fd = call->socket, .events = POLLIN};
    for (double left; (left = until - now_ms()) > 0;) {
        if (poll(&line, 1, (int)left + 1) <= 0) continue;
        uint8_t bytes[2048];
        rtp_packet packet;
        ssize_t len = recv(call->socket, bytes, sizeof bytes, 0);
        if (len < 0 || !rtp_parse(bytes, (size_t)len, &packet)) continue;
        if (packet.type == RTP_PCMU) jitter_put(&call->incoming, &packet);
        if (packet.type == RTP_TELEPHONE_EVENT && packet.len > 0 && packet.payload[0] < 16) {
            key = "0123456789*#ABCD"[packet.payload[0]];
        }
    }
    return key;
}

/* Sends one frame of the prompt, unless it is paused. Returns false if there is none left. */
static bool play(phone_call *call) {
    rtp_packet *packet = &call->outgoing;
    packet->timestamp += FRAME_LEN;
    if (call->is_paused) {
        packet->marker = true; /* on the first packet after a silence */
        return true;
    }
    uint8_t samples[FRAME_LEN], bytes[RTP_HEADER_LEN + FRAME_LEN];
    memset(samples, MULAW_SILENCE, FRAME_LEN);
    if (fread(samples, 1, FRAME_LEN, call->prompt) == 0) return false;
    packet->payload = samples;
    packet->len = FRAME_LEN;
    /* A packet that cannot be sent is one more lost packet. */
    send(call->socket, bytes, rtp_format(packet, bytes), 0);
    packet->payload = NULL;
    packet->sequence++;
    packet->marker = false;
    return true;
}

/* One turn of the loop for each frame. Every event fires the deadlines that are due, so a host whose
 * audio never stops needs no timer. */
static void run(phone_call *call) {
    bargein_session *session = call->session;
    bargein_actions *actions = call->actions;
    double start = now_ms(), t = 0;
    carry_out(call, bargein_engine_playout_start(session, t, PROMPT, BARGEIN_UNSET, actions));

    while (!call->is_cut && play(call)) {
        t += FRAME_MS;
        char key[] = {receive(call, start + t), 0};

        uint8_t heard[FRAME_LEN];
        jitter_take(&call->incoming, heard, FRAME_LEN);
        carry_out(call, bargein_engine_push_audio(session, t, heard, sizeof heard,
                                                  BARGEIN_ENCODING_MULAW, RATE, 1, actions));
        if (*key) carry_out(call, bargein_engine_keypad(session, t, key, actions));
    }
    printf("%6.0f ms  %s\n", t, call->is_cut ? "the caller has the turn" : "prompt finished");
    carry_out(call, bargein_engine_close(session, t, actions));
}

int main(int argc, char **argv) {
    if (argc < 2 || argc > 4) {
        fprintf(stderr, "usage: %s PROMPT.ul [PORT [ADDRESS]]\n", argv[0]);
        return EXIT_FAILURE;
    }
    setvbuf(stdout, NULL, _IOLBF, 0);
    phone_call call = {
        .outgoing = {.marker = true, .type = RTP_PCMU, .source = (uint32_t)(time(NULL) ^ getpid())},
        .prompt = fopen(argv[1], "rb"),
    };
    if (call.prompt == NULL) fail(argv[1]);
    call.session = new_session();
    check(bargein_actions_new(&call.actions));
    call.socket = listen_on(argc > 3 ? argv[3] : "127.0.0.1", argc > 2 ? argv[2] : "4000");

    answer(&call);
    run(&call);

    bargein_actions_free(call.actions);
    bargein_engine_free(call.session);
    close(call.socket);
    fclose(call.prompt);
    return EXIT_SUCCESS;
}
