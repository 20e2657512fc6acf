/* Threads that share one engine: every transcript comes back once, and errors stay apart. */
#include <pthread.h>

#include "check.h"

enum { THREADS = 8, EACH = 150 };

typedef struct {
    int number;
    int fates[THREADS * EACH];
} worker;

static bargein_engine *engine;

static void tally(worker *self, const bargein_actions *list) {
    for (size_t i = 0; i < bargein_actions_len(list); i++) {
        const bargein_action *action = bargein_actions_get(list, i);
        if (action->type == BARGEIN_ACTION_RELEASE || action->type == BARGEIN_ACTION_DROP) {
            self->fates[action->transcript]++;
        }
    }
}

static void read_the_deadline(void *context, bargein_log_level level, const char *message) {
    (void)context, (void)level, (void)message;
    double deadline;
    OK(bargein_engine_next_deadline(engine, &deadline));
}

static void *work(void *argument) {
    static const uint8_t frame[160];
    worker *self = argument;
    bargein_actions *list = new_list();
    char own_error[32];
    snprintf(own_error, sizeof own_error, "not -%d.0", self->number + 1);
    for (int i = 0; i < EACH; i++) {
        double t = 20.0 * i;
        uint64_t id = (uint64_t)(self->number * EACH + i);
        REFUSED(bargein_engine_tick(engine, -1 - self->number, list), INVALID_TIME, own_error);
        OK(bargein_engine_playout_start(engine, t, (uint64_t)i + 1, BARGEIN_UNSET, list));
        tally(self, list);
        OK(bargein_engine_push_audio(engine, t, frame, 160, BARGEIN_ENCODING_MULAW, 8000, 1, list));
        tally(self, list);
        OK(bargein_engine_transcript(engine, t, id, TEXT("yeah"), i % 2, NULL, NULL, list));
        tally(self, list);
        CHECK(strstr(bargein_last_error(), own_error) != NULL);
    }
    bargein_actions_free(list);
    return NULL;
}

int main(void) {
    static worker workers[THREADS];
    pthread_t threads[THREADS];
    bargein_actions *list = new_list();
    engine = speaking_engine("external", list);
    OK(bargein_set_log_callback(read_the_deadline, NULL, BARGEIN_LOG_TRACE));
    for (int i = 0; i < THREADS; i++) {
        workers[i].number = i;
        CHECK(pthread_create(&threads[i], NULL, work, &workers[i]) == 0);
    }
    for (int i = 0; i < THREADS; i++) pthread_join(threads[i], NULL);
    OK(bargein_engine_close(engine, 1e6, list));
    tally(&workers[0], list);

    for (int id = 0; id < THREADS * EACH; id++) {
        int fates = 0;
        for (int i = 0; i < THREADS; i++) fates += workers[i].fates[id];
        CHECK(fates == 1);
    }
    bargein_engine_free(engine);
    bargein_actions_free(list);
}
