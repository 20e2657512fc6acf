/* The log callback: levels, and calling back into the engine that is logging. */
#include "check.h"

static bargein_engine *engine;
static bargein_actions *list, *own_list;

static void count_pauses(void *count, bargein_log_level level, const char *message) {
    if (level == BARGEIN_LOG_DEBUG && strncmp(message, TEXT("pause")) == 0) ++*(int *)count;
}

static void reenter(void *count, bargein_log_level level, const char *message) {
    count_pauses(count, level, message);
    /* This one logs too, and would recurse for ever if that were delivered. */
    OK(bargein_engine_transcript(engine, 0, 1, TEXT("?"), true, NULL, NULL, own_list));
    CHECK(FIND(own_list, DROP));
    REFUSED(bargein_engine_tick(engine, -1, own_list), INVALID_TIME, "-1");
}

static void unsubscribe(void *count, bargein_log_level level, const char *message) {
    (void)level, (void)message;
    ++*(int *)count;
    OK(bargein_set_log_callback(NULL, NULL, 0));
}

/* What the callback counts while an agent is paused and resumed in one call. */
static int counted_by(bargein_log_callback callback, bargein_log_level max_level) {
    int count = 0;
    engine = speaking_engine("duration", list);
    OK(bargein_engine_user_start(engine, 1000, 0, list));
    OK(bargein_set_log_callback(callback, &count, max_level));
    OK(bargein_engine_speech_end(engine, 2000, 1, list));
    CHECK(bargein_actions_len(list) == 2 && FIND(list, PAUSE) && FIND(list, RESUME));
    OK(bargein_set_log_callback(NULL, NULL, 0));
    bargein_engine_free(engine);
    return count;
}

int main(void) {
    list = new_list();
    own_list = new_list();
    REFUSED(bargein_set_log_callback(count_pauses, NULL, 6), INVALID_ARGUMENT, "max_level");
    CHECK(counted_by(count_pauses, BARGEIN_LOG_WARN) == 0);
    CHECK(counted_by(count_pauses, BARGEIN_LOG_DEBUG) == 1);
    CHECK(counted_by(reenter, BARGEIN_LOG_TRACE) == 1);
    CHECK(counted_by(unsubscribe, BARGEIN_LOG_TRACE) == 1);
    bargein_actions_free(own_list);
    bargein_actions_free(list);
}
