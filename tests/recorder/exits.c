/* Records a call in the folder argv[1], and leaves through exit() with the engine still open. */
#include "../c/check.h"

static bargein_engine *engine;
static bargein_actions *list;

int main(int count, char **argv) {
    CHECK(count == 2);
    list = new_list();
    OK(bargein_engine_new_recorded(NULL, argv[1], false, &engine));
    for (int t = 0; t < 100; t++) OK(bargein_engine_tick(engine, t, list));
    exit(1);
}
