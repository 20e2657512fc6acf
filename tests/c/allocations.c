/* Once a list has grown, a frame and a request allocate nothing. The linker wraps the allocator. */
#include "check.h"

static int allocations;

#define COUNTED(type, name, parameters, arguments) \
    type __real_##name parameters;                 \
    type __wrap_##name parameters {                \
        allocations++;                             \
        return __real_##name arguments;            \
    }

COUNTED(void *, malloc, (size_t size), (size))
COUNTED(void *, calloc, (size_t count, size_t size), (count, size))
COUNTED(void *, realloc, (void *old, size_t size), (old, size))
COUNTED(int, posix_memalign, (void **out, size_t align, size_t size), (out, align, size))

int main(void) {
    static const int16_t frame[240];
    bargein_actions *list = new_list();
    bargein_engine *engine = speaking_engine("external", list);
    OK(bargein_engine_classifier_up(engine, 0, list));
    CHECK(allocations > 0);

    int requests = 0;
    for (int t = 10; t <= 8000; t += 10) {
        if (t == 1500) OK(bargein_engine_user_start(engine, t, 0, list));
        /* By now the window is as long as it gets. */
        if (t == 4010) allocations = requests = 0;
        OK(bargein_engine_push_audio(engine, t, frame, sizeof frame, BARGEIN_ENCODING_S16, 24000, 1,
                                     list));
        const bargein_action *classify = FIND(list, CLASSIFY);
        if (classify == NULL) continue;
        requests++;
        OK(bargein_engine_classifier_result(engine, t, classify->request, BARGEIN_NO, NULL, 0, 0,
                                            list));
    }
    CHECK(requests == 40 && allocations == 0);
    bargein_engine_free(engine);
    bargein_actions_free(list);
}
