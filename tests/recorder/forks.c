/* Forks again and again while other threads use a recorded engine in the folder argv[1]. Each child
 * closes and frees that engine, whoever was in it, and records a call of its own in argv[2]. */
#define _POSIX_C_SOURCE 200809L

#include <pthread.h>
#include <sys/wait.h>
#include <unistd.h>

#include "../c/check.h"

static bargein_engine *shared;

static void *keep_busy(void *list) {
    for (double deadline;;) OK(bargein_engine_next_deadline(shared, &deadline));
    return list;
}

static void be_a_child(const char *folder, bargein_actions *list) {
    alarm(20);
    bargein_status closed = bargein_engine_close(shared, 0, list);
    CHECK(closed == BARGEIN_OK || strstr(bargein_last_error(), "forked"));
    bargein_engine_free(shared);

    bargein_engine *own;
    OK(bargein_engine_new_recorded(NULL, folder, false, &own));
    OK(bargein_engine_tick(own, 7, list));
    exit(0);
}

int main(int count, char **argv) {
    CHECK(count == 3);
    bargein_actions *list = new_list();
    OK(bargein_engine_new_recorded(NULL, argv[1], false, &shared));
    pthread_t thread;
    for (int n = 0; n < 2; n++) CHECK(pthread_create(&thread, NULL, keep_busy, NULL) == 0);

    for (int t = 0; t < 20; t++) {
        OK(bargein_engine_tick(shared, t, list));
        pid_t child = fork();
        if (child == 0) be_a_child(argv[2], list);
        int status;
        CHECK(waitpid(child, &status, 0) == child && status == 0);
    }
}
