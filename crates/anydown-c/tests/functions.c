// Tests every function in anydown.h against a value that follows from physics or geometry.
//
// A function that frees a handle is tested by what the other handles still compute afterwards, and
// by running this program under valgrind. It writes a scene file in the working directory.
// Unless a test says otherwise, lengths are in metres and Y is up.

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "anydown.h"

#define EXPECT(condition)                                                                 \
    do {                                                                                  \
        if (!(condition)) {                                                               \
            fprintf(stderr, "line %d: %s\n%s\n", __LINE__, #condition, anydown_error());  \
            exit(1);                                                                      \
        }                                                                                 \
    } while (0)
#define EXPECT_OK(call) EXPECT((call) == ANYDOWN_STATUS_OK)
#define EXPECT_NEAR(actual, x, y, z, tolerance) EXPECT(is_near(__LINE__, actual, vec(x, y, z), tolerance))

enum { TICKS_PER_SECOND = 60 };
static const double DT = 1.0 / TICKS_PER_SECOND;
static const float PI = 3.14159265f;
// The tolerance of a value that has only been rounded.
static const float ROUNDING = 1e-3f;
// The tolerance of a character's position after some ticks, in metres.
static const float POSITION_TOLERANCE = 0.1f;

// Uniform gravity of 10 m/s², with nothing to land on.
#define SKY "ambient = [0, -10, 0]\n"
// The same gravity over an endless floor at a height of zero.
#define FLOOR SKY "[[solid]]\nshape = { type = 'plane' }\n"
// A planet at the origin with a radius of 4 m, which pulls at 10 m/s² from any distance.
#define PLANET "[[source]]\nname = 'planet'\nshape = { type = 'sphere', radius = 4 }\nstrength = 10\n"
// A moon that starts 100 m along X, drifts along Y at 2 m/s, and pulls at 3 m/s².
#define MOON                                                                              \
    "[[source]]\nname = 'moon'\nshape = { type = 'sphere', radius = 1 }\nstrength = 3\n"  \
    "position = [100, 0, 0]\nmotion = { velocity = [0, 2, 0] }\n"

static AnydownVec3 vec(float x, float y, float z) {
    AnydownVec3 vector = {x, y, z};
    return vector;
}

// Prints `actual` if it is too far from `expected`.
static bool is_near(int line, AnydownVec3 actual, AnydownVec3 expected, float tolerance) {
    float distance = hypotf(hypotf(actual.x - expected.x, actual.y - expected.y), actual.z - expected.z);
    if (distance <= tolerance) return true;
    fprintf(stderr, "line %d: got (%g, %g, %g)\n", line, actual.x, actual.y, actual.z);
    return false;
}

static AnydownScene *parse(const char *text) {
    AnydownScene *scene;
    EXPECT_OK(anydown_scene_parse(text, NULL, &scene));
    return scene;
}

static AnydownVec3 gravity_at(const AnydownScene *scene, AnydownVec3 point) {
    AnydownVec3 gravity;
    EXPECT_OK(anydown_gravity(scene, point, 0, NULL, &gravity));
    return gravity;
}

// Returns a walker that faces -Z.
static AnydownCharacter *walker_at(const AnydownScene *scene, AnydownVec3 feet) {
    AnydownCharacter *walker;
    EXPECT_OK(anydown_character_new(scene, ANYDOWN_WALKER, feet, vec(0, 0, -1), &walker));
    return walker;
}

// Steps `character` for one second with `forward` held, and returns its last state.
static AnydownState run_one_second(AnydownCharacter *character, const AnydownScene *scene, float forward) {
    AnydownInput input;
    AnydownState state;
    memset(&input, 0, sizeof input);
    input.forward = forward;
    for (int tick = 0; tick < TICKS_PER_SECOND; tick++) {
        EXPECT_OK(anydown_character_step(character, scene, &input, tick * DT, DT, &state));
    }
    return state;
}

// ---- Coordinate spaces

static AnydownVec3 ambient_in(AnydownSpace space) {
    AnydownScene *scene;
    EXPECT_OK(anydown_scene_parse("ambient = [1, -2, 3]", &space, &scene));
    AnydownVec3 gravity = gravity_at(scene, vec(0, 0, 0));
    anydown_scene_free(scene);
    return gravity;
}

static void godot_has_the_axes_and_units_of_a_scene_file(void) {
    EXPECT_NEAR(ambient_in(anydown_space_godot()), 1, -2, 3, ROUNDING);
}

static void unity_mirrors_x(void) {
    EXPECT_NEAR(ambient_in(anydown_space_unity()), -1, -2, 3, ROUNDING);
}

static void unreal_swaps_y_and_z_and_counts_centimetres(void) {
    EXPECT_NEAR(ambient_in(anydown_space_unreal()), 100, 300, -200, 100 * ROUNDING);
}

// ---- Scenes

static void a_loaded_planet_pulls_toward_its_centre(void) {
    FILE *file = fopen("planet.toml", "w");
    EXPECT(file != NULL && fputs(PLANET, file) >= 0 && fclose(file) == 0);
    AnydownScene *scene;
    EXPECT_OK(anydown_scene_load("planet.toml", NULL, &scene));
    EXPECT_NEAR(gravity_at(scene, vec(6, 8, 0)), -6, -8, 0, ROUNDING);
    anydown_scene_free(scene);
}

static void toml_and_json_give_the_same_gravity(void) {
    const char *texts[] = {SKY, "{ \"ambient\": [0, -10, 0] }"};
    for (int i = 0; i < 2; i++) {
        AnydownScene *scene;
        EXPECT_OK(anydown_scene_parse(texts[i], NULL, &scene));
        EXPECT_NEAR(gravity_at(scene, vec(1, 2, 3)), 0, -10, 0, ROUNDING);
        anydown_scene_free(scene);
    }
}

static void a_character_falls_freely_through_the_loose_body_that_is_warned_of(void) {
    AnydownScene *scene = parse(SKY "[[body]]\nshape = { type = 'sphere', radius = 1 }\nmass = 1\n");
    const char *warning = anydown_scene_warning(scene, 0);
    EXPECT(warning != NULL && strstr(warning, "loose bodies (1)") != NULL);
    EXPECT(anydown_scene_warning(scene, 1) == NULL);
    // From rest, it falls g t² / 2 = 5 m in a second.
    AnydownCharacter *walker = walker_at(scene, vec(0, 2, 0));
    EXPECT_NEAR(run_one_second(walker, scene, 0).pose.position, 0, -3, 0, POSITION_TOLERANCE);
    anydown_character_free(walker);
    anydown_scene_free(scene);
}

static void a_spawn_is_the_scenes_own_or_is_found_on_the_ground(void) {
    AnydownVec3 feet, facing;
    AnydownScene *scene = parse(FLOOR "[[spawn]]\nposition = [1, 0, 2]\nfacing = [1, 0, 0]\n");
    EXPECT_OK(anydown_scene_spawn(scene, 0, &feet, &facing));
    EXPECT_NEAR(feet, 1, 0, 2, ROUNDING);
    EXPECT_NEAR(facing, 1, 0, 0, ROUNDING);
    anydown_scene_free(scene);

    // On a sphere, the feet are a radius from the centre, and the facing is a tangent.
    scene = parse(PLANET);
    EXPECT_OK(anydown_scene_spawn(scene, 0, &feet, &facing));
    EXPECT(fabsf(hypotf(hypotf(feet.x, feet.y), feet.z) - 4) < POSITION_TOLERANCE);
    EXPECT(fabsf(feet.x * facing.x + feet.y * facing.y + feet.z * facing.z) < POSITION_TOLERANCE);
    anydown_scene_free(scene);
}

static void a_character_outlives_its_scene_and_keeps_its_momentum(void) {
    AnydownScene *sky = parse(SKY);
    AnydownCharacter *walker = walker_at(sky, vec(0, 0, 0));
    run_one_second(walker, sky, 0);
    anydown_scene_free(sky);
    // It has reached 10 m/s, and gains 2 m/s more in a second of weaker gravity.
    AnydownScene *weak = parse("ambient = [0, -2, 0]");
    EXPECT_NEAR(run_one_second(walker, weak, 0).velocity, 0, -12, 0, 0.1f);
    anydown_character_free(walker);
    anydown_scene_free(weak);
}

// ---- Sources

static void the_source_with_each_name_is_where_the_scene_put_it(void) {
    AnydownScene *scene = parse(PLANET MOON);
    const char *names[] = {"planet", "moon"};
    const float distances[] = {0, 100};
    for (size_t i = 0; i < 2; i++) {
        size_t source;
        AnydownPose pose;
        EXPECT(strcmp(anydown_source_name(scene, i), names[i]) == 0);
        EXPECT_OK(anydown_source_find(scene, names[i], &source));
        EXPECT_OK(anydown_source_pose(scene, source, 0, &pose));
        EXPECT(source == i);
        EXPECT_NEAR(pose.position, distances[i], 0, 0, ROUNDING);
    }
    EXPECT(anydown_source_name(scene, 2) == NULL);
    anydown_scene_free(scene);
}

static void a_drifting_source_covers_its_velocity_times_the_time(void) {
    AnydownScene *scene = parse(MOON);
    AnydownPose pose;
    EXPECT_OK(anydown_source_pose(scene, 0, 2.5, &pose));
    EXPECT_NEAR(pose.position, 100, 5, 0, ROUNDING);
    anydown_scene_free(scene);
}

static void disabling_the_nearest_source_leaves_the_pull_of_the_other(void) {
    AnydownScene *scene = parse(PLANET MOON);
    EXPECT_NEAR(gravity_at(scene, vec(10, 0, 0)), -10, 0, 0, ROUNDING);
    EXPECT_OK(anydown_source_enable(scene, 0, false));
    EXPECT_NEAR(gravity_at(scene, vec(10, 0, 0)), 3, 0, 0, ROUNDING);
    EXPECT_OK(anydown_source_enable(scene, 0, true));
    EXPECT_NEAR(gravity_at(scene, vec(10, 0, 0)), -10, 0, 0, ROUNDING);
    anydown_scene_free(scene);
}

static void a_moved_source_travels_at_a_constant_speed_and_takes_its_pull_along(void) {
    AnydownScene *scene = parse(PLANET);
    AnydownPose target = {{12, 0, 0}, {0, 0, 0, 1}};
    AnydownPose pose;
    AnydownVec3 gravity;
    EXPECT_OK(anydown_source_move(scene, 0, &target, 0, 2));
    EXPECT_OK(anydown_source_pose(scene, 0, 1, &pose));
    EXPECT_NEAR(pose.position, 6, 0, 0, ROUNDING);
    EXPECT_OK(anydown_gravity(scene, vec(0, 8, 0), 1, NULL, &gravity));
    EXPECT_NEAR(gravity, 6, -8, 0, ROUNDING);
    anydown_scene_free(scene);
}

// ---- Gravity

static void gravity_points_at_the_nearest_face_of_a_cube(void) {
    AnydownScene *scene = parse("[[source]]\nname = 'cube'\nshape = { type = 'box', size = [4, 4, 4] }\nstrength = 10\n");
    AnydownVec3 gravity;
    EXPECT_OK(anydown_gravity(scene, vec(1, 0.5f, 9), 0, NULL, &gravity));
    EXPECT_NEAR(gravity, 0, 0, -10, ROUNDING);
    anydown_scene_free(scene);
}

static void small_and_large_batches_point_at_the_centre_of_a_planet(void) {
    // From 256 points up, the library takes its SIMD path.
    enum { FEW = 10, MANY = 300 };
    static AnydownVec3 points[MANY], gravities[MANY];
    // At 10 m from the centre, a pull of 10 m/s² is the negated position.
    for (int i = 0; i < MANY; i++) points[i] = vec(8 * cosf((float)i), 6, 8 * sinf((float)i));
    AnydownScene *scene = parse(PLANET);
    const size_t counts[] = {FEW, MANY};
    for (int batch = 0; batch < 2; batch++) {
        memset(gravities, 0, sizeof gravities);
        EXPECT_OK(anydown_gravity_many(scene, points, counts[batch], 0, NULL, gravities));
        for (size_t i = 0; i < counts[batch]; i++) {
            EXPECT_NEAR(gravities[i], -points[i].x, -points[i].y, -points[i].z, 10 * ROUNDING);
        }
    }
    anydown_scene_free(scene);
}

// ---- Characters

static void a_new_character_stands_upright_on_the_side_of_a_planet(void) {
    AnydownScene *scene = parse(PLANET);
    AnydownCharacter *walker;
    EXPECT_OK(anydown_character_new(scene, ANYDOWN_WALKER, vec(4, 0, 0), vec(0, 0, 1), &walker));
    AnydownState state = run_one_second(walker, scene, 0);
    EXPECT(state.stance == ANYDOWN_STANCE_GROUNDED);
    EXPECT_NEAR(state.pose.position, 4, 0, 0, POSITION_TOLERANCE);
    EXPECT_NEAR(state.up, 1, 0, 0, 0.01f);
    EXPECT_NEAR(state.facing, 0, 0, 1, 0.01f);
    anydown_character_free(walker);
    anydown_scene_free(scene);
}

static void a_stepped_character_falls_half_g_t_squared(void) {
    AnydownScene *scene = parse(SKY);
    AnydownCharacter *walker = walker_at(scene, vec(0, 100, 0));
    AnydownState state = run_one_second(walker, scene, 0);
    EXPECT(state.stance == ANYDOWN_STANCE_AIRBORNE);
    EXPECT_NEAR(state.pose.position, 0, 95, 0, POSITION_TOLERANCE);
    EXPECT_NEAR(state.velocity, 0, -10, 0, 0.1f);
    anydown_character_free(walker);
    anydown_scene_free(scene);
}

static void a_character_covers_its_walk_speed_in_a_second(void) {
    AnydownScene *scene = parse(FLOOR);
    AnydownCharacter *walker = walker_at(scene, vec(0, 0, 0));
    EXPECT_OK(anydown_character_set(walker, "walk_speed", 3));
    // The first second gets it up to speed.
    AnydownVec3 start = run_one_second(walker, scene, 1).pose.position;
    EXPECT_NEAR(run_one_second(walker, scene, 1).pose.position, 0, 0, start.z - 3, POSITION_TOLERANCE);
    anydown_character_free(walker);
    anydown_scene_free(scene);
}

static void a_teleported_character_follows_the_parabola_of_its_new_velocity(void) {
    AnydownScene *scene = parse(FLOOR);
    AnydownCharacter *walker = walker_at(scene, vec(0, 0, 0));
    run_one_second(walker, scene, 0);
    EXPECT_OK(anydown_character_teleport(walker, scene, vec(10, 50, 0), vec(3, 8, 0)));
    // After a second it is at p + v + g / 2.
    EXPECT_NEAR(run_one_second(walker, scene, 0).pose.position, 13, 53, 0, POSITION_TOLERANCE);
    anydown_character_free(walker);
    anydown_scene_free(scene);
}

static void a_copy_resumes_a_fall_from_the_saved_tick_after_its_original_is_freed(void) {
    AnydownScene *scene = parse(SKY);
    AnydownCharacter *original = walker_at(scene, vec(0, 100, 0));
    AnydownCharacter *copy = walker_at(scene, vec(50, 0, 0));
    run_one_second(original, scene, 0);
    EXPECT_OK(anydown_character_copy(copy, original));
    AnydownState expected = run_one_second(original, scene, 0);
    anydown_character_free(original);
    // Two seconds of falling cover 20 m, and the replay gives the same bits.
    AnydownState replayed = run_one_second(copy, scene, 0);
    EXPECT_NEAR(replayed.pose.position, 0, 80, 0, 2 * POSITION_TOLERANCE);
    EXPECT(memcmp(&replayed.pose, &expected.pose, sizeof expected.pose) == 0);
    anydown_character_free(copy);
    anydown_scene_free(scene);
}

// Runs `count` ticks with one input, and returns the last state.
static AnydownState run_ticks(AnydownCharacter *character, const AnydownScene *scene, AnydownInput input, int count) {
    AnydownState state;
    for (int tick = 0; tick < count; tick++) {
        EXPECT_OK(anydown_character_step(character, scene, &input, tick * DT, DT, &state));
    }
    return state;
}

static void a_flyer_ignores_gravity_and_reaches_its_top_speed_along_its_aim(void) {
    AnydownScene *scene = parse(SKY);
    AnydownCharacter *flyer;
    AnydownInput input = {0};
    input.forward = 1;
    input.aim = vec(1, 0, 0);
    EXPECT_OK(anydown_character_new(scene, ANYDOWN_FLYER, vec(0, 0, 0), vec(0, 0, -1), &flyer));
    EXPECT_OK(anydown_character_set(flyer, "fly_speed", 6));
    EXPECT_NEAR(run_ticks(flyer, scene, input, TICKS_PER_SECOND).velocity, 6, 0, 0, ROUNDING);
    anydown_character_free(flyer);
    anydown_scene_free(scene);
}

static void a_crouching_character_has_its_crouch_height_and_reads_the_tag_underfoot(void) {
    AnydownScene *scene = parse(FLOOR "surface = { tag = 'gravel' }\n");
    AnydownCharacter *walker = walker_at(scene, vec(0, 0, 0));
    AnydownInput input = {0};
    AnydownDetails details;
    input.held = ANYDOWN_BUTTON_CROUCH;
    EXPECT(anydown_character_surface(walker, scene) == NULL);
    EXPECT_OK(anydown_character_set(walker, "crouch_height", 1.2f));
    run_ticks(walker, scene, input, TICKS_PER_SECOND);
    EXPECT_OK(anydown_character_details(walker, scene, &details));
    EXPECT_NEAR(details.head, 0, 1.2f, 0, ROUNDING);
    EXPECT_NEAR(details.ground_normal, 0, 1, 0, ROUNDING);
    EXPECT_NEAR(details.wall_normal, 0, 0, 0, ROUNDING);
    EXPECT(details.moves == ANYDOWN_ACTIVE_CROUCH);
    EXPECT(strcmp(anydown_character_surface(walker, scene), "gravel") == 0);
    anydown_character_free(walker);
    anydown_scene_free(scene);
}

static void an_air_jump_restores_the_jump_speed(void) {
    AnydownScene *scene = parse(SKY);
    AnydownCharacter *walker = walker_at(scene, vec(0, 0, 0));
    AnydownInput input = {0};
    input.held = input.pressed = ANYDOWN_BUTTON_JUMP;
    EXPECT(anydown_character_set(walker, "air_jumps", 1.5f) != ANYDOWN_STATUS_OK);
    EXPECT_OK(anydown_character_set(walker, "air_jumps", 1));
    EXPECT_OK(anydown_character_set(walker, "face", 1));
    run_one_second(walker, scene, 0);
    AnydownState state = run_ticks(walker, scene, input, 1);
    EXPECT((state.events & ANYDOWN_EVENT_JUMPED) && (state.events & ANYDOWN_EVENT_MOVE_STARTED));
    EXPECT_NEAR(state.velocity, 0, 5 - 10 * (float)DT, 0, 0.01f);
    anydown_character_free(walker);
    anydown_scene_free(scene);
}

static void a_character_falls_through_an_ignored_floor_and_a_trigger_into_water(void) {
    AnydownScene *scene = parse(FLOOR "groups = ['grate']\n"
        "[[trigger]]\ntag = 'alarm'\nshape = { type = 'box', size = [9, 0.1, 9] }\nposition = [0, -1, 0]\n"
        "[[water]]\nshape = { type = 'box', size = [20, 20, 20] }\nposition = [0, -15, 0]\n");
    AnydownCharacter *walker = walker_at(scene, vec(0, 0, 0));
    AnydownInput input = {0};
    AnydownState state;
    uint32_t crossings[2];
    size_t count = 0;
    EXPECT(anydown_character_ignore(walker, scene, "fence", true) != ANYDOWN_STATUS_OK);
    EXPECT_OK(anydown_character_ignore(walker, scene, "grate", true));
    for (int tick = 0; tick < 2 * TICKS_PER_SECOND; tick++) {
        const char *tag;
        uint32_t event;
        state = run_ticks(walker, scene, input, 1);
        for (size_t i = 0; (tag = anydown_character_trigger(walker, scene, i, &event)) != NULL; i++) {
            EXPECT(count < 2 && strcmp(tag, "alarm") == 0 && (state.events & event));
            crossings[count++] = event;
        }
    }
    EXPECT(count == 2 && crossings[0] == ANYDOWN_EVENT_ENTERED && crossings[1] == ANYDOWN_EVENT_EXITED);
    EXPECT(state.stance == ANYDOWN_STANCE_SWIMMING);
    anydown_character_free(walker);
    anydown_scene_free(scene);
}

// ---- Crowds

static void a_walker_pushes_another_at_their_mean_speed_unless_it_ignores_characters(void) {
    AnydownScene *scene = parse(FLOOR);
    AnydownCrowd *crowd;
    EXPECT_OK(anydown_crowd_new(&crowd));
    for (int ignores = 0; ignores < 2; ignores++) {
        AnydownCharacter *pair[2] = {walker_at(scene, vec(0, 0, 0)), walker_at(scene, vec(0, 0, -1))};
        AnydownCharacter *twice[2] = {pair[0], pair[0]};
        AnydownInput inputs[2];
        AnydownState states[2];
        memset(inputs, 0, sizeof inputs);
        inputs[0].forward = 1;
        EXPECT_OK(anydown_character_set(pair[0], "mass", 300));
        EXPECT_OK(anydown_character_ignore(pair[0], scene, "characters", ignores));
        EXPECT(anydown_crowd_step(crowd, scene, twice, inputs, 2, 0, DT, states) != ANYDOWN_STATUS_OK);
        for (int tick = 0; tick < TICKS_PER_SECOND; tick++) {
            EXPECT_OK(anydown_crowd_step(crowd, scene, pair, inputs, 2, tick * DT, DT, states));
        }
        // 300 kg at 5 m/s and 75 kg at rest have a mean speed of 4 m/s.
        EXPECT_NEAR(states[0].velocity, 0, 0, ignores ? -5 : -4, 0.05f);
        EXPECT_NEAR(states[1].velocity, 0, 0, ignores ? 0 : -4, 0.05f);
        anydown_character_free(pair[0]);
        anydown_character_free(pair[1]);
    }
    anydown_crowd_free(crowd);
    anydown_scene_free(scene);
}

// ---- The host's triangles

static const uint32_t QUAD[] = {0, 1, 2, 0, 2, 3};
static const uint32_t REVERSED_QUAD[] = {2, 1, 0, 3, 2, 0};

// Adds a level rectangle at a height of zero, in Unreal's axes.
static uint64_t add_floor(AnydownScene *scene, float min_x, float min_y, float max_x, float max_y, const uint32_t *quad) {
    AnydownVec3 corners[] = {{min_x, min_y, 0}, {max_x, min_y, 0}, {max_x, max_y, 0}, {min_x, max_y, 0}};
    uint64_t solid;
    EXPECT_OK(anydown_solid_add_triangles(scene, corners, 4, quad, 6, "deck", &solid));
    return solid;
}

static AnydownScene *empty_unreal_scene(void) {
    AnydownSpace space = anydown_space_unreal();
    AnydownScene *scene;
    EXPECT_OK(anydown_scene_new(vec(0, 0, -1000), &space, &scene));
    return scene;
}

static void triangles_of_either_winding_hold_a_character_until_they_are_removed(void) {
    const uint32_t *windings[] = {QUAD, REVERSED_QUAD};
    AnydownScene *scene = empty_unreal_scene();
    for (int winding = 0; winding < 2; winding++) {
        uint64_t floor = add_floor(scene, -200, -200, 200, 200, windings[winding]);
        AnydownCharacter *walker = walker_at(scene, vec(0, 0, 50));
        AnydownState state = run_one_second(walker, scene, 0);
        EXPECT_NEAR(state.pose.position, 0, 0, 0, 2);
        EXPECT(strcmp(anydown_character_surface(walker, scene), "deck") == 0);

        EXPECT_OK(anydown_solid_remove(scene, floor));
        EXPECT(anydown_solid_remove(scene, floor) == ANYDOWN_STATUS_NOT_FOUND);
        state = run_one_second(walker, scene, 0);
        EXPECT_NEAR(state.pose.position, 0, 0, -500, 20);
        anydown_character_free(walker);
    }
    anydown_scene_free(scene);
}

static void broken_triangles_are_refused(void) {
    AnydownScene *scene = empty_unreal_scene();
    AnydownVec3 corners[] = {{0, 0, 0}, {100, 0, 0}, {100, 100, 0}, {NAN, 100, 0}};
    EXPECT(anydown_solid_add_triangles(scene, NULL, 3, QUAD, 3, NULL, NULL) == ANYDOWN_STATUS_ARGUMENT);
    EXPECT(anydown_solid_add_triangles(scene, corners, 3, QUAD, 4, NULL, NULL) == ANYDOWN_STATUS_ARGUMENT);
    EXPECT(anydown_solid_add_triangles(scene, corners, 3, QUAD, 6, NULL, NULL) == ANYDOWN_STATUS_ARGUMENT);
    EXPECT(strstr(anydown_error(), "vertex 3 of 3") != NULL);
    EXPECT(anydown_solid_add_triangles(scene, corners, 4, QUAD, 6, NULL, NULL) == ANYDOWN_STATUS_ARGUMENT);
    EXPECT_OK(anydown_solid_add_triangles(scene, corners, 3, QUAD, 3, NULL, NULL));
    anydown_scene_free(scene);
}

// ---- Routes

static void a_route_between_the_poles_is_half_a_great_circle(void) {
    // A route runs straight across each polygon.
    const float LENGTH_TOLERANCE = 0.5f;
    AnydownScene *scene = parse(PLANET);
    AnydownNavigation *navigation;
    AnydownRoute *first, *second;
    EXPECT_OK(anydown_navigation_new(scene, ANYDOWN_AGENT_WALKER, 0, &navigation));
    EXPECT_OK(anydown_route_plan(navigation, scene, vec(0, 4, 0), vec(0, -4, 0), 0, &first));
    EXPECT(fabsf(anydown_route_length(first) - 4 * PI) < LENGTH_TOLERANCE);

    // The navigation data outlives the first route, and the second route outlives the data.
    anydown_route_free(first);
    EXPECT_OK(anydown_route_plan(navigation, scene, vec(0, 4, 0), vec(0, -4, 0), 0, &second));
    anydown_navigation_free(navigation);
    EXPECT(fabsf(anydown_route_length(second) - 4 * PI) < LENGTH_TOLERANCE);

    size_t count = 0;
    while (anydown_route_step(second, count) != NULL) count++;
    EXPECT(count > 1);
    const AnydownStep *last = anydown_route_step(second, count - 1);
    EXPECT_NEAR(last->position, 0, -4, 0, 0.5f);
    EXPECT_NEAR(last->normal, 0, -1, 0, 0.3f);
    anydown_route_free(second);
    anydown_scene_free(scene);
}

// Two platforms of 4 by 4 m are 12 m apart, and a bridge is added between them.
static void a_route_over_the_hosts_triangles_comes_and_goes_with_a_bridge(void) {
    AnydownScene *scene = empty_unreal_scene();
    add_floor(scene, -1000, -200, -600, 200, QUAD);
    add_floor(scene, 600, -200, 1000, 200, REVERSED_QUAD);
    AnydownVec3 from = vec(-800, 0, 0), to = vec(800, 0, 0);
    AnydownNavigation *navigation;
    AnydownRoute *route;
    AnydownExplanation why;
    EXPECT_OK(anydown_navigation_new(scene, ANYDOWN_AGENT_WALKER, 0, &navigation));
    EXPECT_OK(anydown_route_explain(navigation, scene, from, to, 0, &why));
    EXPECT(why.kind == ANYDOWN_NO_ROUTE_CUT_OFF && strstr(why.message, "no ground") != NULL);
    EXPECT(fabsf(why.reachable.x + 600) < 35 && fabsf(why.unreachable.x - 600) < 35);
    EXPECT_OK(anydown_route_explain(navigation, scene, from, vec(-1500, 0, 0), 0, &why));
    EXPECT(why.kind == ANYDOWN_NO_ROUTE_GOAL);
    EXPECT_NEAR(why.reachable, -1000, 0, 0, 35);

    uint64_t bridge = add_floor(scene, -600, -60, 600, 60, QUAD);
    EXPECT_OK(anydown_navigation_update(navigation, scene, 0, false));
    EXPECT_OK(anydown_route_plan(navigation, scene, from, to, 0, &route));
    EXPECT(fabsf(anydown_route_length(route) - 1600) < 5);
    EXPECT_OK(anydown_route_explain(navigation, scene, from, to, 0, &why));
    EXPECT(why.kind == ANYDOWN_NO_ROUTE_NONE && why.message[0] == 0);
    anydown_route_free(route);

    EXPECT_OK(anydown_solid_remove(scene, bridge));
    EXPECT_OK(anydown_navigation_update(navigation, scene, 0, false));
    EXPECT(anydown_route_plan(navigation, scene, from, to, 0, &route) == ANYDOWN_STATUS_NOT_FOUND);
    anydown_navigation_free(navigation);
    anydown_scene_free(scene);
}

// A corridor has a beam across it, 1.4 m above its floor. Its only gravity is a source.
static void a_route_crouches_unless_its_character_is_short_and_ends_with_the_gravity(void) {
    AnydownScene *scene = parse(
        "source = [{ name = 'deck', shape = 'plane', solid = false, position = [0, -1, 0] }]\n"
        "[[solid]]\nshape = { type = 'box', size = [10, 3, 2] }\nposition = [0, 1.5, 0]\ninside = true\n"
        "[[solid]]\nshape = { type = 'box', size = [1, 1.6, 2] }\nposition = [0, 2.2, 0]\n");
    AnydownCharacter *child = walker_at(scene, vec(0, 0, 0));
    EXPECT_OK(anydown_character_set(child, "height", 1.3f));
    const AnydownCharacter *characters[] = {NULL, child};
    for (int is_short = 0; is_short < 2; is_short++) {
        AnydownNavigation *navigation;
        AnydownRoute *route;
        EXPECT_OK(anydown_source_enable(scene, 0, true));
        EXPECT_OK(anydown_navigation_new_for(scene, ANYDOWN_AGENT_WALKER, characters[is_short], 0, &navigation));
        EXPECT_OK(anydown_route_plan(navigation, scene, vec(-4, 0, 0), vec(4, 0, 0), 0, &route));
        bool crouches = false;
        for (size_t step = 0; anydown_route_step(route, step) != NULL; step++) {
            crouches |= anydown_route_step(route, step)->kind == ANYDOWN_MOVE_CROUCH;
        }
        EXPECT(crouches == !is_short);
        anydown_route_free(route);

        EXPECT_OK(anydown_source_enable(scene, 0, false));
        EXPECT_OK(anydown_navigation_update(navigation, scene, 0, true));
        EXPECT(anydown_route_plan(navigation, scene, vec(-4, 0, 0), vec(4, 0, 0), 0, &route) == ANYDOWN_STATUS_NOT_FOUND);
        anydown_navigation_free(navigation);
    }
    anydown_character_free(child);
    anydown_scene_free(scene);
}

// ---- Errors

static void a_capsule_shorter_than_its_diameter_is_refused_and_the_error_names_the_setting(void) {
    AnydownScene *scene = parse(SKY);
    AnydownCharacter *walker = walker_at(scene, vec(0, 0, 0));
    EXPECT_OK(anydown_character_set(walker, "radius", 0.5f));
    EXPECT_OK(anydown_character_set(walker, "height", 1.01f));
    EXPECT(anydown_character_set(walker, "height", 0.99f) == ANYDOWN_STATUS_ARGUMENT);
    EXPECT(strstr(anydown_error(), "height") != NULL);
    anydown_character_free(walker);
    anydown_scene_free(scene);
}

int main(void) {
    godot_has_the_axes_and_units_of_a_scene_file();
    unity_mirrors_x();
    unreal_swaps_y_and_z_and_counts_centimetres();
    a_loaded_planet_pulls_toward_its_centre();
    toml_and_json_give_the_same_gravity();
    a_character_falls_freely_through_the_loose_body_that_is_warned_of();
    a_spawn_is_the_scenes_own_or_is_found_on_the_ground();
    a_character_outlives_its_scene_and_keeps_its_momentum();
    the_source_with_each_name_is_where_the_scene_put_it();
    a_drifting_source_covers_its_velocity_times_the_time();
    disabling_the_nearest_source_leaves_the_pull_of_the_other();
    a_moved_source_travels_at_a_constant_speed_and_takes_its_pull_along();
    gravity_points_at_the_nearest_face_of_a_cube();
    small_and_large_batches_point_at_the_centre_of_a_planet();
    a_new_character_stands_upright_on_the_side_of_a_planet();
    a_stepped_character_falls_half_g_t_squared();
    a_character_covers_its_walk_speed_in_a_second();
    a_teleported_character_follows_the_parabola_of_its_new_velocity();
    a_copy_resumes_a_fall_from_the_saved_tick_after_its_original_is_freed();
    a_flyer_ignores_gravity_and_reaches_its_top_speed_along_its_aim();
    a_crouching_character_has_its_crouch_height_and_reads_the_tag_underfoot();
    an_air_jump_restores_the_jump_speed();
    a_character_falls_through_an_ignored_floor_and_a_trigger_into_water();
    a_walker_pushes_another_at_their_mean_speed_unless_it_ignores_characters();
    triangles_of_either_winding_hold_a_character_until_they_are_removed();
    broken_triangles_are_refused();
    a_route_between_the_poles_is_half_a_great_circle();
    a_route_over_the_hosts_triangles_comes_and_goes_with_a_bridge();
    a_route_crouches_unless_its_character_is_short_and_ends_with_the_gravity();
    a_capsule_shorter_than_its_diameter_is_refused_and_the_error_names_the_setting();
    return 0;
}
