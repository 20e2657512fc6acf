#include <bargein.h>
#include <inttypes.h>
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define MAX_ITEMS 32

/* One line of a script: its time, its type, then each field's name and JSON value. */
static char *cells[MAX_ITEMS];
static size_t cell_count;

/* One of these two is the subject. */
static bargein_engine *engine;
static bargein_stream *stream;
static bargein_actions *actions;
static FILE *microphone, *action_file, *window_file;

#define EITHER(event, ...) \
    (engine ? bargein_engine_##event(engine, __VA_ARGS__) : bargein_stream_##event(stream, __VA_ARGS__))

static void require(bool holds, const char *what) {
    if (!holds) {
        fprintf(stderr, "%s: %s\n", what, bargein_last_error());
        exit(1);
    }
}

static void check(bargein_status status) { require(status == BARGEIN_OK, cells[1]); }

static size_t split(char *text, const char *dividers, char **items) {
    size_t count = 0;
    for (char *item = strtok(text, dividers); item; item = strtok(NULL, dividers)) {
        require(count < MAX_ITEMS, "too many items");
        items[count++] = item;
    }
    return count;
}

static char *field(const char *name) {
    for (size_t i = 2; i < cell_count; i += 2) {
        if (strcmp(cells[i], name) == 0) return cells[i + 1];
    }
    return NULL;
}

static double number(const char *name) { return field(name) ? atof(field(name)) : 0; }

static bargein_flag flag(const char *name) {
    if (!field(name)) return BARGEIN_UNSET;
    return field(name)[0] == 't' ? BARGEIN_YES : BARGEIN_NO;
}

static char *unquote(char *json) {
    if (!json) return NULL;
    json[strlen(json) - 1] = '\0';
    return json + 1;
}

static bargein_settings *read_settings(void) {
    bargein_settings *settings;
    check(bargein_settings_new(&settings));
    for (size_t i = 2; i < cell_count; i += 2) {
        char *name = cells[i], *json = cells[i + 1], *phrases[MAX_ITEMS];
        if (json[0] == '[') {
            size_t count = split(json, "[],\"", phrases);
            check(bargein_settings_set_list(settings, name, (const char *const *)phrases, count));
        } else if (json[0] == '"') {
            check(bargein_settings_set_text(settings, name, unquote(json)));
        } else if (json[0] == 't' || json[0] == 'f') {
            check(bargein_settings_set_bool(settings, name, json[0] == 't'));
        } else if (json[0] == 'n') {
            check(bargein_settings_unset(settings, name));
        } else {
            check(bargein_settings_set_number(settings, name, atof(json)));
        }
    }
    return settings;
}

static void write_verdict(const bargein_action *a) {
    fprintf(action_file,
            ",\"overlap\":%" PRIu64 ",\"kind\":\"%s\",\"start_ms\":%.17g,\"end_ms\":%.17g"
            ",\"requests\":%" PRIu32 ",\"request\":%" PRIu64 ",\"round_trip_ms\":%.17g"
            ",\"prediction_ms\":%.17g,\"detection_delay_ms\":%.17g,\"probability\":%.17g"
            ",\"probabilities\":[",
            a->overlap, bargein_verdict_kind_name(a->kind), a->start_ms, a->end_ms, a->requests,
            a->request, a->round_trip_ms, a->prediction_ms, a->detection_delay_ms, a->probability);
    for (size_t i = 0; i < a->probabilities_len; i++) {
        fprintf(action_file, "%s%.17g", i ? "," : "", a->probabilities[i]);
    }
    fputc(']', action_file);
}

static void write_actions(void) {
    for (size_t i = 0; i < bargein_actions_len(actions); i++) {
        const bargein_action *a = bargein_actions_get(actions, i);
        FILE *out = action_file;
        fprintf(out, "{\"t\":%.17g,\"type\":\"%s\",\"reason\":\"%s\"", a->t_ms,
                bargein_action_type_name(a->type), bargein_reason_name(a->reason));
        switch (a->type) {
        case BARGEIN_ACTION_PAUSE:
            fprintf(out, ",\"speech\":%" PRIu64, a->speech);
            break;
        case BARGEIN_ACTION_RESUME:
            fprintf(out, ",\"speech\":%" PRIu64 ",\"audible\":%s", a->speech, a->audible ? "true" : "false");
            break;
        case BARGEIN_ACTION_INTERRUPT:
            fprintf(out, ",\"speech\":%" PRIu64 ",\"heard_ms\":%.17g", a->speech, a->heard_ms);
            break;
        case BARGEIN_ACTION_CLASSIFY:
            fprintf(out, ",\"request\":%" PRIu64 ",\"overlap\":%" PRIu64 ",\"samples\":%zu", a->request,
                    a->overlap, fwrite(a->audio, sizeof *a->audio, a->audio_len, window_file));
            break;
        case BARGEIN_ACTION_VERDICT:
            write_verdict(a);
            break;
        case BARGEIN_ACTION_RELEASE:
        case BARGEIN_ACTION_DROP:
            fprintf(out, ",\"transcript\":%" PRIu64, a->transcript);
            break;
        case BARGEIN_ACTION_DUCK:
            fprintf(out, ",\"speech\":%" PRIu64 ",\"ducked\":%s", a->speech, a->ducked ? "true" : "false");
            break;
        case BARGEIN_ACTION_FALLBACK:
            fprintf(out, ",\"active\":%s", a->active ? "true" : "false");
            break;
        }
        if (a->utterance) fprintf(out, ",\"utterance\":%" PRIu64, a->utterance);
        fputs("}\n", out);
    }
}

static bargein_status push_audio(double t) {
    const char *name = unquote(field("encoding"));
    bargein_encoding encoding = strcmp(name, "s16") == 0     ? BARGEIN_ENCODING_S16
                                : strcmp(name, "f32") == 0   ? BARGEIN_ENCODING_F32
                                : strcmp(name, "mulaw") == 0 ? BARGEIN_ENCODING_MULAW
                                                             : BARGEIN_ENCODING_ALAW;
    size_t size = (size_t)number("bytes");
    void *data = malloc(size);
    require(fread(data, 1, size, microphone) == size, "the microphone ran dry");
    bargein_status status = EITHER(push_audio, t, data, size, encoding, (uint32_t)number("rate"),
                                   (uint32_t)number("channels"), actions);
    free(data);
    return status;
}

static bargein_status classifier_result(double t) {
    char *items[MAX_ITEMS];
    double scores[MAX_ITEMS];
    size_t count = field("probabilities") ? split(field("probabilities"), "[],", items) : 0;
    for (size_t i = 0; i < count; i++) scores[i] = atof(items[i]);
    return EITHER(classifier_result, t, (uint64_t)number("request"), flag("interruption"), scores, count,
                  number("prediction_ms"), actions);
}

static bargein_status configure(double t) {
    bargein_settings *settings = read_settings();
    bargein_status status = EITHER(configure, t, settings, actions);
    bargein_settings_free(settings);
    return status;
}

static bool is(const char *type) { return strcmp(cells[1], type) == 0; }

static bargein_status send_event(double t) {
    uint64_t speech = (uint64_t)number("speech");
    bargein_flag interruptible = flag("interruptible");
    const char *text = unquote(field("text"));
    double end_ms = number("end_ms"), confidence = number("confidence");

    if (is("push_audio")) return push_audio(t);
    if (is("classifier_result")) return classifier_result(t);
    if (is("configure")) return configure(t);
    if (is("speech_end")) return EITHER(speech_end, t, speech, actions);
    if (is("user_start")) return EITHER(user_start, t, number("ago_ms"), actions);
    if (is("user_end")) return EITHER(user_end, t, number("ago_ms"), actions);
    if (is("classifier_up")) return EITHER(classifier_up, t, actions);
    if (is("classifier_down")) return EITHER(classifier_down, t, actions);
    if (is("tick")) return EITHER(tick, t, actions);
    if (is("close")) return EITHER(close, t, actions);
    if (stream) {
        if (is("step_start")) return bargein_stream_step_start(stream, t, speech, actions);
        if (is("playout_start")) return bargein_stream_playout_start(stream, t, speech, actions);
        /* The inner parts of a speech mean nothing to a stream. */
        return bargein_stream_tick(stream, t, actions);
    }
    if (is("step_start")) return bargein_engine_step_start(engine, t, speech, interruptible, actions);
    if (is("playout_start")) return bargein_engine_playout_start(engine, t, speech, interruptible, actions);
    if (is("playout_end")) return bargein_engine_playout_end(engine, t, speech, actions);
    if (is("step_end")) return bargein_engine_step_end(engine, t, speech, actions);
    if (is("set_interruptible")) {
        return bargein_engine_set_interruptible(engine, t, speech, interruptible == BARGEIN_YES, actions);
    }
    if (is("agent_text")) return bargein_engine_agent_text(engine, t, speech, text, strlen(text), actions);
    if (is("expect_answer")) return bargein_engine_expect_answer(engine, t, speech, actions);
    if (is("rewind")) return bargein_engine_rewind(engine, t, speech, number("by_ms"), actions);
    if (is("playout_position")) return bargein_engine_playout_position(engine, t, speech, number("heard_ms"), actions);
    if (is("keypad")) return bargein_engine_keypad(engine, t, unquote(field("key")), actions);
    if (is("sound")) {
        return bargein_engine_sound(engine, t, number("words"), number("no_speech"), number("ago_ms"), actions);
    }
    if (is("echo")) {
        return bargein_engine_echo(engine, t, flag("only") == BARGEIN_YES, number("ago_ms"), actions);
    }
    if (is("voice")) return bargein_engine_voice(engine, t, flag("voiced") == BARGEIN_YES, actions);
    if (is("turn_pending")) return bargein_engine_turn_pending(engine, t, actions);
    if (is("turn_commit")) return bargein_engine_turn_commit(engine, t, actions);
    if (is("turn_decline")) return bargein_engine_turn_decline(engine, t, actions);
    require(is("transcript"), "unknown event");
    return bargein_engine_transcript_detailed(
        engine, t, (uint64_t)number("id"), text, strlen(text), flag("is_final") == BARGEIN_YES,
        field("end_ms") ? &end_ms : NULL, unquote(field("language")), field("confidence") ? &confidence : NULL,
        unquote(field("speaker")), actions);
}

static void tick_until(double t) {
    for (;;) {
        double deadline;
        check(EITHER(next_deadline, &deadline));
        if (!(deadline < t)) return;
        check(EITHER(tick, deadline, actions));
        write_actions();
    }
}

static FILE *open_beside(const char *scenario, const char *extension, const char *mode) {
    char path[4096];
    snprintf(path, sizeof path, "%s.%s", scenario, extension);
    FILE *file = fopen(path, mode);
    require(file != NULL, path);
    return file;
}

static void play(const char *scenario) {
    FILE *script = open_beside(scenario, "script", "r");
    microphone = open_beside(scenario, "microphone", "rb");
    action_file = open_beside(scenario, "c-actions", "w");
    window_file = open_beside(scenario, "c-windows", "wb");

    static char line[4096];
    while (fgets(line, sizeof line, script)) {
        cell_count = split(line, "\t\n", cells);
        if (is("engine") || is("stream")) {
            bargein_settings *settings = read_settings();
            check(is("engine") ? bargein_engine_new(settings, &engine) : bargein_stream_new(settings, &stream));
            bargein_settings_free(settings);
            continue;
        }
        tick_until(atof(cells[0]));
        check(send_event(atof(cells[0])));
        write_actions();
    }
    tick_until(INFINITY);

    bargein_engine_free(engine);
    bargein_stream_free(stream);
    engine = NULL;
    stream = NULL;
    fclose(script);
    fclose(microphone);
    fclose(action_file);
    fclose(window_file);
}

int main(int argc, char **argv) {
    require(bargein_actions_new(&actions) == BARGEIN_OK, "actions");
    for (int i = 1; i < argc; i++) play(argv[i]);
    bargein_actions_free(actions);
    return 0;
}
