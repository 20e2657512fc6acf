/* The whole host loop, on a scripted call: pass in events, carry out actions, keep one timer.
 *
 *     cc host_loop.c $(pkg-config --cflags --libs bargein) -o host_loop
 */
#include <bargein.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* What the player, the VAD and the speech-to-text service report, and when. */
static const struct {
    double t_ms;
    enum { AGENT_STARTS, CALLER_STARTS, CALLER_STOPS, WORDS, HANG_UP } what;
    const char *text;
} script[] = {
    {0, AGENT_STARTS, NULL},
    /* A backchannel: the agent plays on. */
    {1500, CALLER_STARTS, NULL},
    {1800, CALLER_STOPS, NULL},
    {2000, WORDS, "Mm-hm."},
    /* A long noise with no words: the agent pauses, and then resumes. */
    {4000, CALLER_STARTS, NULL},
    {5000, CALLER_STOPS, NULL},
    /* A real interruption. */
    {9000, CALLER_STARTS, NULL},
    {9400, WORDS, "Not Monday."},
    {9500, CALLER_STOPS, NULL},
    {12000, HANG_UP, NULL},
};

static void check(bargein_status status) {
    if (status == BARGEIN_OK) return;
    fprintf(stderr, "%s: %s\n", bargein_status_name(status), bargein_last_error());
    exit(EXIT_FAILURE);
}

static void carry_out(const bargein_actions *actions) {
    for (size_t i = 0; i < bargein_actions_len(actions); i++) {
        const bargein_action *action = bargein_actions_get(actions, i);
        switch (action->type) {
        case BARGEIN_ACTION_PAUSE: printf("pause the audio"); break;
        case BARGEIN_ACTION_RESUME: printf("play on"); break;
        case BARGEIN_ACTION_INTERRUPT: printf("discard the audio"); break;
        case BARGEIN_ACTION_RELEASE: printf("pass on '%s'", script[action->transcript].text); break;
        case BARGEIN_ACTION_DROP: printf("forget '%s'", script[action->transcript].text); break;
        default: continue;
        }
        printf(" at %.0f ms (%s)\n", action->t_ms, bargein_reason_name(action->reason));
    }
}

static bargein_status report(bargein_engine *engine, size_t line, bargein_actions *actions) {
    double t = script[line].t_ms;
    const char *text = script[line].text;
    switch (script[line].what) {
    case AGENT_STARTS: return bargein_engine_playout_start(engine, t, 1, BARGEIN_UNSET, actions);
    case CALLER_STARTS: return bargein_engine_user_start(engine, t, 0, actions);
    case CALLER_STOPS: return bargein_engine_user_end(engine, t, 0, actions);
    case WORDS:
        return bargein_engine_transcript(engine, t, line, text, strlen(text), true, NULL, NULL,
                                         actions);
    default: return bargein_engine_close(engine, t, actions);
    }
}

int main(void) {
    bargein_engine *engine;
    bargein_actions *actions;
    check(bargein_engine_new(NULL, &engine));
    check(bargein_actions_new(&actions));

    for (size_t line = 0; line < sizeof script / sizeof *script;) {
        /* A live host sleeps here until the next event or the deadline, whichever comes first. */
        double deadline;
        check(bargein_engine_next_deadline(engine, &deadline));
        if (deadline < script[line].t_ms) {
            check(bargein_engine_tick(engine, deadline, actions));
        } else {
            check(report(engine, line++, actions));
        }
        carry_out(actions);
    }

    bargein_actions_free(actions);
    bargein_engine_free(engine);
    return EXIT_SUCCESS;
}
