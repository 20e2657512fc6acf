/* A gateway's whole life, with the test as its socket. */
#include "check.h"

static bargein_gateway *gateway;
static bargein_gateway_actions *list;

static const bargein_gateway_action *at(size_t index, bargein_gateway_action_type type) {
    const bargein_gateway_action *action = bargein_gateway_actions_get(list, index);
    CHECK(action != NULL && action->type == type);
    return action;
}

static bool sends_text(size_t index, const char *words) {
    const bargein_gateway_action *action = at(index, BARGEIN_GATEWAY_SEND_TEXT);
    char text[1024];
    snprintf(text, sizeof text, "%.*s", (int)action->size, (const char *)action->data);
    return strstr(text, words) != NULL;
}

static void come_up(double t, uint64_t connection) {
    static const char created[] = "{\"type\":\"session.created\",\"default_threshold\":0.5}";
    OK(bargein_gateway_opened(gateway, t, connection, list));
    CHECK(sends_text(0, "session.create"));
    OK(bargein_gateway_message(gateway, t, connection, TEXT(created), list));
    at(0, BARGEIN_GATEWAY_UP);
}

static void windows_go_out_and_answers_come_in(void) {
    static const char detected[] = "{\"type\":\"bargein_detected\",\"created_at\":2,"
                                   "\"probabilities\":[0.5,1],\"prediction_duration\":0.25}";
    OK(bargein_gateway_classify(gateway, 10, 1, (int16_t[]){1, 2, 3}, 3, list));
    CHECK(at(0, BARGEIN_GATEWAY_SEND_BINARY)->size == 14);
    OK(bargein_gateway_classify(gateway, 20, 2, (int16_t[]){0x0403}, 1, list));
    CHECK(bargein_gateway_actions_len(list) == 0);
    OK(bargein_gateway_sent(gateway, 30, 1, list));
    const bargein_gateway_action *action = at(0, BARGEIN_GATEWAY_SEND_BINARY);
    CHECK(action->connection == 1 && action->size == 10);
    CHECK(memcmp(action->data, "\2\0\0\0\0\0\0\0\3\4", 10) == 0);

    OK(bargein_gateway_message(gateway, 40, 1, TEXT("\xff{"), list));
    CHECK(bargein_gateway_actions_len(list) == 0);
    OK(bargein_gateway_message(gateway, 50, 1, TEXT(detected), list));
    action = at(0, BARGEIN_GATEWAY_ANSWER);
    CHECK(action->request == 2 && action->interruption && action->prediction_ms == 250);
    CHECK(action->probabilities_len == 2 && action->probabilities[1] == 1);
}

static void bad_input_is_refused(void) {
    static const int16_t window[48001];
    REFUSED(bargein_gateway_tick(NULL, 60, list), NULL_POINTER, "gateway");
    CHECK(bargein_gateway_actions_len(list) == 0);
    REFUSED(bargein_gateway_tick(gateway, 60, NULL), NULL_POINTER, "actions");
    REFUSED(bargein_gateway_tick(gateway, NAN, list), INVALID_TIME, "NaN");
    REFUSED(bargein_gateway_message(gateway, 60, 1, NULL, 1, list), NULL_POINTER, "text");
    REFUSED(bargein_gateway_classify(gateway, 60, 3, window, 48001, list), TOO_LARGE, "audio");
    CHECK(bargein_gateway_actions_len(NULL) == 0 && bargein_gateway_actions_get(NULL, 0) == NULL);
}

static void new_settings_reconnect(void) {
    bargein_settings *settings = new_settings();
    OK(bargein_settings_set_number(settings, "threshold", 0.75));
    OK(bargein_gateway_configure(gateway, 70, settings, list));
    bargein_settings_free(settings);
    CHECK(sends_text(0, "session.close") && at(1, BARGEIN_GATEWAY_DISCONNECT)->connection == 1);
    CHECK(at(2, BARGEIN_GATEWAY_DOWN)->reason == BARGEIN_DOWN_RECONFIGURED);
    CHECK(at(3, BARGEIN_GATEWAY_CONNECT)->connection == 2);
    come_up(80, 2);
}

static void it_retries_until_the_credentials_are_refused(void) {
    double deadline;
    OK(bargein_gateway_closed(gateway, 100, 2, 0, list));
    const bargein_gateway_action *down = at(1, BARGEIN_GATEWAY_DOWN);
    CHECK(down->reason == BARGEIN_DOWN_CLOSED && down->retry);
    OK(bargein_gateway_next_deadline(gateway, &deadline));
    OK(bargein_gateway_tick(gateway, deadline, list));
    CHECK(at(0, BARGEIN_GATEWAY_CONNECT)->connection == 3);
    OK(bargein_gateway_closed(gateway, deadline, 3, 401, list));
    down = at(1, BARGEIN_GATEWAY_DOWN);
    CHECK(down->reason == BARGEIN_DOWN_UNAUTHORIZED && !down->retry);
    OK(bargein_gateway_next_deadline(gateway, &deadline));
    CHECK(deadline == INFINITY);
}

int main(void) {
    OK(bargein_gateway_actions_new(&list));
    OK(bargein_gateway_new(NULL, &gateway));
    OK(bargein_gateway_tick(gateway, 0, list));
    CHECK(at(0, BARGEIN_GATEWAY_CONNECT)->connection == 1);
    come_up(0, 1);
    windows_go_out_and_answers_come_in();
    bad_input_is_refused();
    new_settings_reconnect();
    it_retries_until_the_credentials_are_refused();
    bargein_gateway_free(gateway);

    OK(bargein_gateway_new(NULL, &gateway));
    OK(bargein_gateway_close(gateway, 0, list));
    OK(bargein_gateway_tick(gateway, 1, list));
    CHECK(bargein_gateway_actions_len(list) == 0);
    bargein_gateway_free(gateway);
    bargein_gateway_actions_free(list);
}
