// Loads the library as an editor does, uses it in one way, and checks that dlclose unloads it.
// Usage: unload LIBRARY SCENARIO

#include <dlfcn.h>
#include <pthread.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "anydown.h"

#define CALL(name) ((__typeof__(&name))dlsym(library, #name))
#define EXPECT(condition) \
  if (!(condition)) fprintf(stderr, "line %d: %s\n", __LINE__, #condition), exit(1)

enum { MANY_POINTS = 10000 };

static const char *const PLANET_WITH_A_CRATER =
    "[[source]]\n"
    "name = 'home'\n"
    "shape = { type = 'subtract', parts = [{ shape = { type = 'sphere', radius = 4 } },"
    " { shape = { type = 'sphere', radius = 1 }, position = [0, 0, 4] }] }\n";

static void use_scene(void *library, const char *scenario) {
  AnydownScene *scene;
  EXPECT(CALL(anydown_scene_parse)(PLANET_WITH_A_CRATER, NULL, &scene) == ANYDOWN_STATUS_OK);
  if (strcmp(scenario, "batch") == 0) {
    static AnydownVec3 points[MANY_POINTS];
    EXPECT(CALL(anydown_gravity_many)(scene, points, MANY_POINTS, 0, NULL, points) == ANYDOWN_STATUS_OK);
  }
  if (strcmp(scenario, "route") == 0) {
    AnydownNavigation *navigation;
    AnydownRoute *route;
    AnydownVec3 from = {0, 4, 0}, to = {4, 0, 0};
    EXPECT(CALL(anydown_navigation_new)(scene, ANYDOWN_AGENT_WALKER, 0, &navigation) == ANYDOWN_STATUS_OK);
    EXPECT(CALL(anydown_route_plan)(navigation, scene, from, to, 0, &route) == ANYDOWN_STATUS_OK);
    CALL(anydown_route_free)(route);
    CALL(anydown_navigation_free)(navigation);
  }
  CALL(anydown_scene_free)(scene);
}

static void *load_use_and_unload(void *given) {
  char **arguments = given;
  const char *path = arguments[1], *scenario = arguments[2];
  void *library = dlopen(path, RTLD_NOW);
  EXPECT(library != NULL);

  if (strcmp(scenario, "error") == 0) {
    EXPECT(strcmp(CALL(anydown_error)(), "") == 0);
  } else if (strcmp(scenario, "failure") == 0) {
    AnydownScene *scene;
    EXPECT(CALL(anydown_scene_parse)("[[sorce]]", NULL, &scene) == ANYDOWN_STATUS_FILE);
    EXPECT(strstr(CALL(anydown_error)(), "sorce") != NULL);
  } else {
    use_scene(library, scenario);
  }

  EXPECT(dlclose(library) == 0);
  EXPECT(dlopen(path, RTLD_NOW | RTLD_NOLOAD) == NULL);
  return NULL;
}

// The thread that used the library ends after it is gone, and would crash on any destructor that was left behind.
int main(int count, char **arguments) {
  EXPECT(count == 3);
  pthread_t thread;
  EXPECT(pthread_create(&thread, NULL, load_use_and_unload, arguments) == 0);
  return pthread_join(thread, NULL);
}
