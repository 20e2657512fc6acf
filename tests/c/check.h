/* Assertions and shorthands for the C tests. Each test is a program that exits with 0. */
#include <bargein.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) (sizeof(array) / sizeof *(array))
#define TEXT(literal) literal, sizeof literal - 1

#define CHECK(condition) check_at(__FILE__, __LINE__, #condition, condition)
#define OK(call) CHECK((call) == BARGEIN_OK)
/* The call fails with this code, and a message that holds `words`. */
#define REFUSED(call, code, words) \
    CHECK((call) == BARGEIN_ERROR_##code && strstr(bargein_last_error(), words) != NULL)

static inline void check_at(const char *file, int line, const char *condition, bool holds) {
    if (holds) return;
    fprintf(stderr, "%s:%d: failed: %s\nlast error: %s\n", file, line, condition,
            bargein_last_error());
    exit(EXIT_FAILURE);
}

static inline bargein_actions *new_list(void) {
    bargein_actions *actions;
    OK(bargein_actions_new(&actions));
    return actions;
}

static inline bargein_settings *new_settings(void) {
    bargein_settings *settings;
    OK(bargein_settings_new(&settings));
    return settings;
}

/* An engine whose agent began to speak at time 0. */
static inline bargein_engine *speaking_engine(const char *classifier, bargein_actions *actions) {
    bargein_settings *settings = new_settings();
    bargein_engine *engine;
    OK(bargein_settings_set_text(settings, "classifier", classifier));
    OK(bargein_engine_new(settings, &engine));
    bargein_settings_free(settings);
    OK(bargein_engine_playout_start(engine, 0, 1, BARGEIN_UNSET, actions));
    return engine;
}

/* The first action of this type, or NULL. */
static inline const bargein_action *find(const bargein_actions *actions, bargein_action_type type) {
    const bargein_action *action;
    for (size_t i = 0; (action = bargein_actions_get(actions, i)) != NULL; i++) {
        if (action->type == type) break;
    }
    return action;
}

#define FIND(actions, type) find(actions, BARGEIN_ACTION_##type)
