#include "../c/check.h"

static FILE *audio;
static bargein_actions *actions;

static const char *path(const char *folder, const char *name) {
    static char joined[4096];
    snprintf(joined, sizeof joined, "%s/%s", folder, name);
    return joined;
}

static void report(bargein_status status) {
    OK(status);
    for (size_t i = 0; i < bargein_actions_len(actions); i++) {
        const bargein_action *a = bargein_actions_get(actions, i);
        printf("%.0f %s %s", a->t_ms, bargein_action_type_name(a->type), bargein_reason_name(a->reason));
        if (a->type == BARGEIN_ACTION_INTERRUPT) {
            printf(" %.0f %.*s", a->heard_ms, (int)a->heard_text_size, a->heard_text);
        }
        if (a->type == BARGEIN_ACTION_TURN) fwrite(a->data, 1, a->data_size, audio);
        putchar('\n');
    }
}

static void play(bargein_playout *playout) {
    uint8_t frame[4000];
    OK(bargein_playout_play(playout, frame, sizeof frame, NULL));
    fwrite(frame, 1, sizeof frame, audio);
}

int main(int argc, char **argv) {
    CHECK(argc == 2);
    FILE *tts = fopen(path(argv[1], "tts"), "rb"), *caller = fopen(path(argv[1], "caller"), "rb");
    audio = fopen(path(argv[1], "c-audio"), "wb");
    actions = new_list();
    bargein_settings *settings = new_settings();
    bargein_line *line;
    bargein_playout *playout;
    OK(bargein_settings_set_number(settings, "duck_db", 12));
    OK(bargein_settings_set_number(settings, "sensitivity", 0.75));
    OK(bargein_settings_set_bool(settings, "ears", false));
    OK(bargein_line_new(8000, BARGEIN_ENCODING_S16, settings, path(argv[1], "c-log"), false, &line));
    OK(bargein_playout_new(8000, BARGEIN_ENCODING_MULAW, settings, &playout));

    uint8_t chunk[9999], frame[320];
    for (size_t size; (size = fread(chunk, 1, sizeof chunk, tts)) > 0;) {
        OK(bargein_line_say(line, 0, 1, chunk, size, BARGEIN_ENCODING_S16, 24000, 1, TEXT("And so on."), actions));
        OK(bargein_playout_say(playout, 1, chunk, size, BARGEIN_ENCODING_S16, 24000, 1, NULL, 0));
    }
    OK(bargein_line_finish(line, 0, 1, actions));
    OK(bargein_settings_set_bool(settings, "has_stt", false));
    double t = 0;
    while (fread(chunk, sizeof frame, 1, caller) == 1) {
        t += 20;
        if (t == 10000) OK(bargein_engine_configure(line, t, settings, actions));
        report(bargein_line_hear(line, t, chunk, sizeof frame, actions));
        report(bargein_line_play(line, t, frame, sizeof frame, actions));
        fwrite(frame, 1, sizeof frame, audio);
    }
    OK(bargein_engine_close(line, t, actions));

    double back_ms;
    bargein_heard heard;
    char text[64];
    OK(bargein_playout_word(playout, 1, TEXT("One"), 0));
    OK(bargein_playout_word(playout, 1, TEXT("two"), 400));
    OK(bargein_playout_word(playout, 1, TEXT("three"), 1100));
    OK(bargein_playout_finish(playout, 1));
    play(playout);
    OK(bargein_playout_pause(playout));
    play(playout);
    OK(bargein_playout_resume(playout, &back_ms));
    OK(bargein_playout_duck(playout, true));
    play(playout);
    play(playout);
    OK(bargein_playout_cut(playout, &heard, text, sizeof text));
    printf("%.0f %.0f %s\n", back_ms, heard.ms, text);
    play(playout);
    return fclose(audio);
}
