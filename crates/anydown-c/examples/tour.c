// A tour of anydown.h, in Unreal's axes and units: Z is up, and lengths are in centimetres.
// Each result is checked against what geometry says it must be, so this also tests the library.
#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "anydown.h"

#define EXPECT(condition) \
    do { if (!(condition)) { fprintf(stderr, "line %d: %s\n%s\n", __LINE__, #condition, anydown_error()); exit(1); } } while (0)
#define TRY(call) EXPECT((call) == ANYDOWN_STATUS_OK)

static const double DT = 1.0 / 60.0;

// A scene's own text is always in metres, with Y up.
static const char *SCENE =
    "[[source]]\n"
    "name = 'home'\n"
    "shape = { type = 'sphere', radius = 4 }\n"
    "strength = 10\n"
    "[[source]]\n"
    "name = 'fan'\n"
    "shape = { type = 'plane' }\n"
    "solid = false\n"
    "channels = ['smoke']\n"
    "tier = 1\n"
    "merge = { rule = 'override', within = 180 }\n"
    "strength = 2\n";

static AnydownVec3 vec(float x, float y, float z) {
    AnydownVec3 vector = {x, y, z};
    return vector;
}

static bool is_near(AnydownVec3 a, AnydownVec3 b, float tolerance) {
    return hypotf(hypotf(a.x - b.x, a.y - b.y), a.z - b.z) <= tolerance;
}

static void sample_gravity(AnydownScene *scene) {
    AnydownVec3 gravity;
    TRY(anydown_gravity(scene, vec(0, 0, 900), 0, NULL, &gravity));
    EXPECT(is_near(gravity, vec(0, 0, -1000), 0.1f));

    static AnydownVec3 points[1000], gravities[1000];
    for (int i = 0; i < 1000; i++) points[i] = vec(800 * cosf((float)i), 800 * sinf((float)i), 600);
    TRY(anydown_gravity_many(scene, points, 1000, 0, NULL, gravities));
    for (int i = 0; i < 1000; i++) EXPECT(is_near(gravities[i], vec(-points[i].x, -points[i].y, -600), 0.1f));

    // A quarter turn about X takes -Z to +Y.
    size_t fan;
    AnydownPose rotated = {{0, 0, 0}, {0.70710678f, 0, 0, 0.70710678f}};
    TRY(anydown_source_find(scene, "fan", &fan));
    TRY(anydown_source_move(scene, fan, &rotated, 0, 0));
    TRY(anydown_gravity(scene, vec(0, 0, 900), 0, "smoke", &gravity));
    EXPECT(is_near(gravity, vec(0, 200, 0), 0.1f));
    TRY(anydown_source_enable(scene, fan, false));
    TRY(anydown_gravity(scene, vec(0, 0, 900), 0, "smoke", &gravity));
    EXPECT(is_near(gravity, vec(0, 0, -1000), 0.1f));
}

static void plan_a_route(const AnydownScene *scene) {
    AnydownNavigation *navigation;
    AnydownRoute *route;
    TRY(anydown_navigation_new(scene, ANYDOWN_AGENT_WALKER, 0, &navigation));
    TRY(anydown_route_plan(navigation, scene, vec(0, 0, 400), vec(0, 0, -400), 0, &route));
    size_t last = 0;
    while (anydown_route_step(route, last + 1)) last++;
    EXPECT(is_near(anydown_route_step(route, last)->position, vec(0, 0, -400), 50));
    // Half way round is 1257 cm.
    EXPECT(fabsf(anydown_route_length(route) - 1257) < 150);
    printf("a route of %zu steps and %.0f cm\n", last + 1, anydown_route_length(route));
    anydown_route_free(route);
    anydown_navigation_free(navigation);
}

static void play(AnydownScene *scene) {
    AnydownCharacter *player;
    AnydownState state;
    AnydownInput input;
    memset(&input, 0, sizeof input);
    TRY(anydown_character_new(scene, ANYDOWN_WALKER, vec(0, 0, 400), vec(1, 0, 0), &player));
    TRY(anydown_character_set(player, "walk_speed", 4));

    // The host moves the planet 3 m along Y in a second, and the player rides it.
    int tick = 0;
    AnydownPose pose;
    TRY(anydown_source_pose(scene, 0, 0, &pose));
    for (; tick < 90; tick++) {
        pose.position.y += tick >= 10 && tick < 70 ? 5 : 0;
        TRY(anydown_source_move(scene, 0, &pose, tick * DT, DT));
        TRY(anydown_character_step(player, scene, &input, tick * DT, DT, &state));
    }
    EXPECT(is_near(state.pose.position, vec(0, 300, 400), 2));

    // Facing +X with Z up, Unreal's right is +Y. Half a lap on, the player is upside down.
    input.right = 1;
    for (; state.up.z > -0.999f && tick < 400; tick++) {
        TRY(anydown_character_step(player, scene, &input, tick * DT, DT, &state));
        EXPECT(state.stance == ANYDOWN_STANCE_GROUNDED && state.pose.position.y > 299);
    }
    EXPECT(is_near(state.pose.position, vec(0, 300, -400), 20));

    input.aim = vec(0, 0, -1);
    input.pressed = ANYDOWN_BUTTON_DIRECTIONAL;
    TRY(anydown_character_step(player, scene, &input, tick * DT, DT, &state));
    EXPECT(state.power == ANYDOWN_BUTTON_DIRECTIONAL && (state.events & ANYDOWN_EVENT_POWER_USED));
    EXPECT(is_near(state.gravity, vec(0, 0, -1000), 0.1f));
    printf("fell off the bottom of the world at tick %d\n", tick);

    EXPECT(anydown_character_set(player, "radius", -1) == ANYDOWN_STATUS_ARGUMENT);
    EXPECT(anydown_character_step(player, scene, NULL, 0, DT, &state) == ANYDOWN_STATUS_ARGUMENT);
    anydown_character_free(player);
}

static void handle_errors(void) {
    AnydownScene *scene = NULL;
    EXPECT(anydown_scene_parse("[[source]]\nname = 'a'\nshap = 1", NULL, &scene) == ANYDOWN_STATUS_FILE);
    EXPECT(scene == NULL && strstr(anydown_error(), ":3:1:") && strstr(anydown_error(), "`shape`"));
    EXPECT(anydown_scene_load("nowhere.toml", NULL, &scene) == ANYDOWN_STATUS_FILE);
    EXPECT(anydown_scene_load(NULL, NULL, &scene) == ANYDOWN_STATUS_ARGUMENT);
    EXPECT(anydown_source_enable(NULL, 0, true) == ANYDOWN_STATUS_ARGUMENT);
    anydown_scene_free(NULL);
}

int main(void) {
    AnydownSpace space = anydown_space_unreal();
    AnydownScene *scene;
    TRY(anydown_scene_parse(SCENE, &space, &scene));
    EXPECT(strcmp(anydown_source_name(scene, 1), "fan") == 0 && !anydown_source_name(scene, 2));
    sample_gravity(scene);
    plan_a_route(scene);
    play(scene);
    anydown_scene_free(scene);
    handle_errors();
    return 0;
}
