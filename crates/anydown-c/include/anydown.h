// anydown: gravity in any direction. This file is generated from the library's source.
//
// Errors    A function that can fail returns an AnydownStatus, and changes nothing unless that is
//           ANYDOWN_STATUS_OK. anydown_error() then says why. A null pointer is an error, unless its
//           function says that it may be null. No panic leaves the library.
// Handles   Each is freed by its own function, which takes null too. None holds on to another.
// Threads   Any number of threads may use a handle at once through const pointers. A function that
//           takes one without const must have it to itself. Any thread may free one.
// Units     Points, vectors and rotations are in the host's axes and units, which the scene's
//           AnydownSpace gives. Times are in seconds, and text is UTF-8.

#ifndef ANYDOWN_H
#define ANYDOWN_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

// A controller that runs and jumps.
#define ANYDOWN_WALKER 0

// One that rides a board.
#define ANYDOWN_SKATER 1

// One that ignores gravity, and flies along its aim.
#define ANYDOWN_FLYER 2

// It crouches.
#define ANYDOWN_ACTIVE_CROUCH (1 << 0)

// It slides down a wall.
#define ANYDOWN_ACTIVE_WALL_SLIDE (1 << 1)

// The longer it is held, the higher.
#define ANYDOWN_BUTTON_JUMP (1 << 0)

// A skater pumps.
#define ANYDOWN_BUTTON_SPRINT (1 << 1)

// Rolls out of a landing that comes just after it.
#define ANYDOWN_BUTTON_DODGE (1 << 2)

// A power: fall along the aim.
#define ANYDOWN_BUTTON_DIRECTIONAL (1 << 3)

// A power: make the surface that is aimed at the floor.
#define ANYDOWN_BUTTON_PLANE (1 << 4)

// A power: fall toward the point that is aimed at.
#define ANYDOWN_BUTTON_TETHER (1 << 5)

// A power: reverse gravity.
#define ANYDOWN_BUTTON_FLIP (1 << 6)

// A power: run on any surface.
#define ANYDOWN_BUTTON_SURFACE_RUN (1 << 7)

// Ends the power.
#define ANYDOWN_BUTTON_RESET_GRAVITY (1 << 8)

// Takes a skater across a spine.
#define ANYDOWN_BUTTON_TRANSFER (1 << 9)

// Crouches while it is held, and until there is room to stand.
#define ANYDOWN_BUTTON_CROUCH (1 << 10)

// An agent that obeys the field: it has every move that needs no power.
#define ANYDOWN_AGENT_WALKER 0

// One that has every gravity power too.
#define ANYDOWN_AGENT_SHIFTER 1

// One that flies.
#define ANYDOWN_AGENT_FLYER 2

// The size of an explanation's message, in bytes, including its terminating zero.
#define ANYDOWN_EXPLANATION_SIZE 256

// It took off.
#define ANYDOWN_EVENT_JUMPED (1 << 0)

// It came to stand.
#define ANYDOWN_EVENT_LANDED (1 << 1)

// It landed too fast, and was hurt and knocked down.
#define ANYDOWN_EVENT_HARD_LANDING (1 << 2)

// It rolled out of a landing.
#define ANYDOWN_EVENT_ROLLED (1 << 3)

// It is on its feet again.
#define ANYDOWN_EVENT_GOT_UP (1 << 4)

// A power replaced its gravity.
#define ANYDOWN_EVENT_POWER_USED (1 << 5)

// One could not be used.
#define ANYDOWN_EVENT_POWER_REFUSED (1 << 6)

// One ended.
#define ANYDOWN_EVENT_POWER_ENDED (1 << 7)

// It is caught between solids.
#define ANYDOWN_EVENT_SQUEEZED (1 << 8)

// It bounced off a surface.
#define ANYDOWN_EVENT_BOUNCED (1 << 9)

// It entered a trigger; see anydown_character_trigger.
#define ANYDOWN_EVENT_ENTERED (1 << 10)

// It left one.
#define ANYDOWN_EVENT_EXITED (1 << 11)

// A move began, such as a crouch, a wall jump or swimming.
#define ANYDOWN_EVENT_MOVE_STARTED (1 << 12)

// One could not begin.
#define ANYDOWN_EVENT_MOVE_REFUSED (1 << 13)

// One ended.
#define ANYDOWN_EVENT_MOVE_ENDED (1 << 14)

// Dodge was pressed too soon after the last press.
#define ANYDOWN_EVENT_DODGE_LOCKED (1 << 15)

// A skater left the lip of a vert ramp.
#define ANYDOWN_EVENT_ENTERED_VERT (1 << 16)

// Its vert air became free flight.
#define ANYDOWN_EVENT_LEFT_VERT (1 << 17)

// It began to cross a spine.
#define ANYDOWN_EVENT_TRANSFERRED (1 << 18)

// How a call ended.
enum AnydownStatus
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It was done.
  ANYDOWN_STATUS_OK = 0,
  // A pointer is null, or a value has no meaning.
  ANYDOWN_STATUS_ARGUMENT = 1,
  // A scene cannot be read.
  ANYDOWN_STATUS_FILE = 2,
  // There is no such source or solid, or no route.
  ANYDOWN_STATUS_NOT_FOUND = 3,
  // A fault in anydown. Free the handles that the call was changing.
  ANYDOWN_STATUS_PANIC = 4,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AnydownStatus AnydownStatus;
#else
typedef int32_t AnydownStatus;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What a character is doing.
enum AnydownStance
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // It stands.
  ANYDOWN_STANCE_GROUNDED = 0,
  // It flies or falls.
  ANYDOWN_STANCE_AIRBORNE = 1,
  // A skater is over the lip of a ramp.
  ANYDOWN_STANCE_VERT = 2,
  // It has been knocked down.
  ANYDOWN_STANCE_RAGDOLL = 3,
  // It swims.
  ANYDOWN_STANCE_SWIMMING = 4,
  // It rides or grinds a rail.
  ANYDOWN_STANCE_RAIL = 5,
  // It climbs a wall.
  ANYDOWN_STANCE_CLIMBING = 6,
  // It pulls itself up onto a ledge.
  ANYDOWN_STANCE_MANTLING = 7,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AnydownStance AnydownStance;
#else
typedef int32_t AnydownStance;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// How a step is taken. Those from surface run to flip use the power of that name.
// A ride is a wait for a mover, and a step onto it or off it. On a custom link, the host moves the character.
enum AnydownMove
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  ANYDOWN_MOVE_WALK = 0,
  ANYDOWN_MOVE_STEP = 1,
  ANYDOWN_MOVE_JUMP = 2,
  ANYDOWN_MOVE_DROP = 3,
  ANYDOWN_MOVE_SURFACE_RUN = 4,
  ANYDOWN_MOVE_PLANE = 5,
  ANYDOWN_MOVE_DIRECTIONAL = 6,
  ANYDOWN_MOVE_TETHER = 7,
  ANYDOWN_MOVE_FLIP = 8,
  ANYDOWN_MOVE_FLY = 9,
  ANYDOWN_MOVE_CROUCH = 10,
  ANYDOWN_MOVE_MANTLE = 11,
  ANYDOWN_MOVE_CLIMB = 12,
  ANYDOWN_MOVE_SWIM = 13,
  ANYDOWN_MOVE_RIDE = 14,
  ANYDOWN_MOVE_CUSTOM = 15,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AnydownMove AnydownMove;
#else
typedef int32_t AnydownMove;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// What keeps an agent from its goal.
enum AnydownNoRoute
#if defined(__cplusplus) || __STDC_VERSION__ >= 202311L
  : int32_t
#endif // defined(__cplusplus) || __STDC_VERSION__ >= 202311L
 {
  // Nothing: there is a route.
  ANYDOWN_NO_ROUTE_NONE = 0,
  // The start is no place for the agent.
  ANYDOWN_NO_ROUTE_START = 1,
  // The goal is no place for the agent.
  ANYDOWN_NO_ROUTE_GOAL = 2,
  // No move of the agent's leads to the goal's part of the scene.
  ANYDOWN_NO_ROUTE_CUT_OFF = 3,
  // Every way passes through a blocked area.
  ANYDOWN_NO_ROUTE_FORBIDDEN = 4,
  // Every way takes more energy than the agent has, or a jump that it cannot make.
  ANYDOWN_NO_ROUTE_BEYOND_AGENT = 5,
};
#ifndef __cplusplus
#if __STDC_VERSION__ >= 202311L
typedef enum AnydownNoRoute AnydownNoRoute;
#else
typedef int32_t AnydownNoRoute;
#endif // __STDC_VERSION__ >= 202311L
#endif // __cplusplus

// A character with its controller.
typedef struct AnydownCharacter AnydownCharacter;

// The working memory for stepping characters together. It holds no state between ticks.
typedef struct AnydownCrowd AnydownCrowd;

// Where one kind of agent can go in one scene.
typedef struct AnydownNavigation AnydownNavigation;

// A way from one place to another.
typedef struct AnydownRoute AnydownRoute;

// A level: its gravity and its ground.
typedef struct AnydownScene AnydownScene;

// A point or a vector.
typedef struct AnydownVec3 {
  float x;
  float y;
  float z;
} AnydownVec3;

// What a player does in one tick. All zeros is standing still.
typedef struct AnydownInput {
  // From -1 to 1.
  float right;
  // From -1 to 1.
  float forward;
  // Degrees a second about up, left positive.
  float turn;
  // A direction to face at once, such as a camera's; or zero.
  struct AnydownVec3 heading;
  // A direction from the eyes, for powers; or zero, for straight ahead.
  struct AnydownVec3 aim;
  // Each ANYDOWN_BUTTON that is down.
  uint32_t held;
  // Each that went down since the last tick.
  uint32_t pressed;
} AnydownInput;

// A rotation, as a unit quaternion.
typedef struct AnydownQuat {
  float x;
  float y;
  float z;
  float w;
} AnydownQuat;

// Where something is, and how it is turned.
typedef struct AnydownPose {
  struct AnydownVec3 position;
  struct AnydownQuat rotation;
} AnydownPose;

// A character after a tick.
typedef struct AnydownState {
  // Of the feet. With no rotation, up is the file's Y, and it faces the file's -Z.
  struct AnydownPose pose;
  // Units a second.
  struct AnydownVec3 velocity;
  // A unit vector.
  struct AnydownVec3 up;
  // A unit vector.
  struct AnydownVec3 facing;
  // The pull that it feels, with its power.
  struct AnydownVec3 gravity;
  // From 100.
  float health;
  // What it is doing.
  AnydownStance stance;
  // The ANYDOWN_BUTTON of the power that is on, or zero.
  uint32_t power;
  // Each ANYDOWN_EVENT of the tick.
  uint32_t events;
} AnydownState;

// More of a character's state after a tick.
typedef struct AnydownDetails {
  // From the feet to the top of the head, which is lower while it crouches.
  struct AnydownVec3 head;
  // The normal of the ground that it stands on, or zero.
  struct AnydownVec3 ground_normal;
  // The normal of the wall that it touches, or zero.
  struct AnydownVec3 wall_normal;
  // The ANYDOWN_ACTIVE bit of each move that is under way. Other moves show in the stance.
  uint32_t moves;
} AnydownDetails;

// One move, from where the last one ended.
typedef struct AnydownStep {
  // How.
  AnydownMove kind;
  // Where it ends.
  struct AnydownVec3 position;
  // Of the surface there; zero in the air.
  struct AnydownVec3 normal;
} AnydownStep;

// Why there is no route.
typedef struct AnydownExplanation {
  // The kind of reason.
  AnydownNoRoute kind;
  // For a bad end, the agent's nearest ground. For a goal that is cut off, the last point before the nearest break. Otherwise the start.
  struct AnydownVec3 reachable;
  // For a bad end, that end. For a goal that is cut off, the first point beyond the nearest break. Otherwise the goal.
  struct AnydownVec3 unreachable;
  // The reason in words, with points in a scene file's axes and in metres. It is empty if there is a route.
  char message[ANYDOWN_EXPLANATION_SIZE];
} AnydownExplanation;

// How the host's axes and units lie to those of a scene file, which is right-handed and in metres.
typedef struct AnydownSpace {
  // The host's unit vector for the file's X.
  struct AnydownVec3 x;
  // For its Y.
  struct AnydownVec3 y;
  // For its Z.
  struct AnydownVec3 z;
  // 100 for centimetres.
  float units_per_metre;
} AnydownSpace;

#ifdef __cplusplus
extern "C" {
#endif // __cplusplus

// Makes an ANYDOWN_WALKER, an ANYDOWN_SKATER or an ANYDOWN_FLYER, in the space of `scene`.
AnydownStatus anydown_character_new(const struct AnydownScene *scene,
                                    uint32_t controller,
                                    struct AnydownVec3 feet,
                                    struct AnydownVec3 facing,
                                    struct AnydownCharacter **character);

// Frees it.
void anydown_character_free(struct AnydownCharacter *character);

// Makes `to` the same as `from`, which must be another: to save a tick, and go back to it.
AnydownStatus anydown_character_copy(struct AnydownCharacter *to,
                                     const struct AnydownCharacter *from);

// Changes a setting, such as "walk_speed" or "flip.cooldown". Settings are in metres whatever the space. Zero is false. For "face", it is "input", and one is "movement".
AnydownStatus anydown_character_set(struct AnydownCharacter *character,
                                    const char *setting,
                                    float value);

// Makes it pass through the solids in one of the scene's groups, or collide with them again. The group "characters" is the rest of a crowd.
AnydownStatus anydown_character_ignore(struct AnydownCharacter *character,
                                       const struct AnydownScene *scene,
                                       const char *group,
                                       bool ignores);

// Puts its feet somewhere else, with this velocity.
AnydownStatus anydown_character_teleport(struct AnydownCharacter *character,
                                         const struct AnydownScene *scene,
                                         struct AnydownVec3 feet,
                                         struct AnydownVec3 velocity);

// Runs the tick that begins at `time` and lasts `dt`, among the solids of `scene` and no other character. The same calls give the same bits on any machine.
AnydownStatus anydown_character_step(struct AnydownCharacter *character,
                                     const struct AnydownScene *scene,
                                     const struct AnydownInput *input,
                                     double time,
                                     double dt,
                                     struct AnydownState *state);

// Makes a crowd.
AnydownStatus anydown_crowd_new(struct AnydownCrowd **crowd);

// Frees it, and none of its characters.
void anydown_crowd_free(struct AnydownCrowd *crowd);

// Runs one tick of `count` characters, which block, push and ride one another. Each array holds `count` values. Their order does not matter.
AnydownStatus anydown_crowd_step(struct AnydownCrowd *crowd,
                                 const struct AnydownScene *scene,
                                 struct AnydownCharacter *const *characters,
                                 const struct AnydownInput *inputs,
                                 size_t count,
                                 double time,
                                 double dt,
                                 struct AnydownState *states);

// Gives the details of a character's state.
AnydownStatus anydown_character_details(const struct AnydownCharacter *character,
                                        const struct AnydownScene *scene,
                                        struct AnydownDetails *details);

// Returns the tag of the solid that it stands on, which may be empty; or null if it stands on none. The text lasts as long as the scene.
const char *anydown_character_surface(const struct AnydownCharacter *character,
                                      const struct AnydownScene *scene);

// Returns the tag of a trigger that it entered or exited in the last tick, counting from zero in the order of those events; or null past the last.
// `event` gets ANYDOWN_EVENT_ENTERED or ANYDOWN_EVENT_EXITED, and may be null. The text lasts as long as the scene.
const char *anydown_character_trigger(const struct AnydownCharacter *character,
                                      const struct AnydownScene *scene,
                                      size_t index,
                                      uint32_t *event);

// Builds navigation data for `scene` as it is at `time`, for an ANYDOWN_AGENT with the default settings, on the scene's own threads.
AnydownStatus anydown_navigation_new(const struct AnydownScene *scene,
                                     uint32_t agent,
                                     double time,
                                     struct AnydownNavigation **navigation);

// The same for an agent with the size, the other settings and the ignored groups of `character`, which may be null.
AnydownStatus anydown_navigation_new_for(const struct AnydownScene *scene,
                                         uint32_t agent,
                                         const struct AnydownCharacter *character,
                                         double time,
                                         struct AnydownNavigation **navigation);

// Rebuilds the parts of it in which solids have been added, removed or moved. It goes on covering the same box: the scene's first
// solids, and 16 m round them. Pass true for `has_gravity_changed` after a source has been switched or moved, to rebuild every part.
AnydownStatus anydown_navigation_update(struct AnydownNavigation *navigation,
                                        const struct AnydownScene *scene,
                                        double time,
                                        bool has_gravity_changed);

// Frees it.
void anydown_navigation_free(struct AnydownNavigation *navigation);

// Finds a route in the scene that `navigation` was made from. If there is none, that is ANYDOWN_STATUS_NOT_FOUND.
AnydownStatus anydown_route_plan(const struct AnydownNavigation *navigation,
                                 const struct AnydownScene *scene,
                                 struct AnydownVec3 from,
                                 struct AnydownVec3 to,
                                 double time,
                                 struct AnydownRoute **route);

// A step, counted from zero; null past the last. It lasts as long as the route.
const struct AnydownStep *anydown_route_step(const struct AnydownRoute *route, size_t step);

// Along the straight lines between its steps; zero for null.
float anydown_route_length(const struct AnydownRoute *route);

// Frees it.
void anydown_route_free(struct AnydownRoute *route);

// Says why `anydown_route_plan` finds no route. It can take far longer than that search, so use it in tools and logs.
AnydownStatus anydown_route_explain(const struct AnydownNavigation *navigation,
                                    const struct AnydownScene *scene,
                                    struct AnydownVec3 from,
                                    struct AnydownVec3 to,
                                    double time,
                                    struct AnydownExplanation *explanation);

// Reads a scene file, glTF level, mesh or vector field, or a built-in scene by its name. `space` may be null, for Godot's.
AnydownStatus anydown_scene_load(const char *path,
                                 const struct AnydownSpace *space,
                                 struct AnydownScene **scene);

// The same from the text of a scene, in TOML or JSON. It may name no files.
AnydownStatus anydown_scene_parse(const char *content,
                                  const struct AnydownSpace *space,
                                  struct AnydownScene **scene);

// Creates a scene with no solids and the same `gravity` everywhere, in units a second squared, for the host to add its triangles to.
AnydownStatus anydown_scene_new(struct AnydownVec3 gravity,
                                const struct AnydownSpace *space,
                                struct AnydownScene **scene);

// A warning from reading the scene, counted from zero; null past the last. It lasts as long as the scene.
const char *anydown_scene_warning(const struct AnydownScene *scene,
                                  size_t warning);

// Also ends the threads that the scene started.
void anydown_scene_free(struct AnydownScene *scene);

// Where a character should begin, and which way it should face. A scene with no spawn has one found for it.
AnydownStatus anydown_scene_spawn(const struct AnydownScene *scene,
                                  double time,
                                  struct AnydownVec3 *feet,
                                  struct AnydownVec3 *facing);

// Adds a still solid that is made of the host's triangles, in the host's world. Each three `indices` are one triangle, wound either
// way. Both arrays are copied. `tag` names the kind of ground, and may be null. `solid` gets the solid's handle, and may be null.
AnydownStatus anydown_solid_add_triangles(struct AnydownScene *scene,
                                          const struct AnydownVec3 *vertices,
                                          size_t vertex_count,
                                          const uint32_t *indices,
                                          size_t index_count,
                                          const char *tag,
                                          uint64_t *solid);

// Removes a solid by its handle, which then names nothing. The text of its tag ends with it.
AnydownStatus anydown_solid_remove(struct AnydownScene *scene, uint64_t solid);

// The name of a source, counted from zero in the order of the file; null past the last. It lasts as long as the scene.
const char *anydown_source_name(const struct AnydownScene *scene,
                                size_t source);

// Finds the source with this name.
AnydownStatus anydown_source_find(const struct AnydownScene *scene,
                                  const char *name,
                                  size_t *source);

// Where a source is at `time`.
AnydownStatus anydown_source_pose(const struct AnydownScene *scene,
                                  size_t source,
                                  double time,
                                  struct AnydownPose *pose);

// Switches a source's pull on or off. Its ground stays solid.
AnydownStatus anydown_source_enable(struct AnydownScene *scene, size_t source, bool enabled);

// Moves a source and its ground from where they are at `time` to `pose`, `dt` seconds later, carrying whoever stands
// there. They keep that speed until the next call, so call it before each tick. With a `dt` of zero, they are put there
// and stay still. Either way, they lose the motion and the parent that the file gave them, and their children stay behind.
AnydownStatus anydown_source_move(struct AnydownScene *scene,
                                  size_t source,
                                  const struct AnydownPose *pose,
                                  double time,
                                  double dt);

// The pull at `point`, in units a second squared. `channel` may be null.
AnydownStatus anydown_gravity(const struct AnydownScene *scene,
                              struct AnydownVec3 point,
                              double time,
                              const char *channel,
                              struct AnydownVec3 *gravity);

// The same for `count` points; `gravity` may be `points`. From 256 up it uses vector instructions and the scene's own threads,
// and then its last bits depend on the machine. A point that is not finite has no pull.
AnydownStatus anydown_gravity_many(const struct AnydownScene *scene,
                                   const struct AnydownVec3 *points,
                                   size_t count,
                                   double time,
                                   const char *channel,
                                   struct AnydownVec3 *gravity);

// Godot's, which is a scene file's own: right-handed, Y up, in metres.
struct AnydownSpace anydown_space_godot(void);

// Unity's: left-handed, Y up, in metres, with X mirrored as its glTF importer does.
struct AnydownSpace anydown_space_unity(void);

// Unreal's: left-handed, Z up, in centimetres.
struct AnydownSpace anydown_space_unreal(void);

// Why this thread's last call that failed did so. It is never null, and lasts until the next one fails.
const char *anydown_error(void);

#ifdef __cplusplus
}  // extern "C"
#endif  // __cplusplus

#endif  /* ANYDOWN_H */
