//! Enemy spawning.
//!
//! - **Guards** spawn as a raid starts: one at each enemy socket of each place, with drones above the
//!   places that matter.
//! - **Waves** are queued by the threat, and spawn one pack at a time:
//!   1. Pick a player as the target.
//!   2. Pick one of the nearest guard posts that are not too close to any player.
//!   3. If any player can see that post, give up until the next attempt.
//!   4. Pick a kind of enemy that can get to the target from there, and send it to search for them.
//! - **Marked enemies** are spawned by objectives, and are shielded until their task begins.

use anydown::collision::{Collision, Ray};
use anydown::field::Gravity;
use anydown::glam::Vec3;
use anydown::worldgen::{Place, Socket};
use anydown::{Level, Query};
use rand::RngExt;

use super::{AttackState, EnemyKind};
use crate::geometry::{eye_position, has_line_of_sight, is_near_solid};
use crate::heist::{GameMode, Heist, Site, TaskKind, random};
use crate::tuning::{self, enemy_stats, ticks};

/// Metres above a guard's post at which to look for an area that refuses powers, and for a ceiling.
const POST_PROBE_HEIGHT: f32 = 1.0;
/// Metres that the probe for a ceiling reaches.
const CEILING_PROBE_LENGTH: f32 = 7.0;
/// The least cosine of the angle between a ceiling's normal and straight down.
const MIN_CEILING_COS: f32 = 0.99;
/// The chance that a guard under a ceiling is a crawler that hangs from it.
const CEILING_CRAWLER_CHANCE: f64 = 0.45;
/// Metres below a ceiling at which such a crawler's feet are put.
const CEILING_OFFSET: f32 = 0.02;

/// The number of drones above the place that has the key objective.
const KEY_PLACE_DRONES: usize = 3;
/// The kinds of place that have one drone above them.
const PLACES_WITH_A_DRONE: [&str; 3] = ["vault", "relay", "tower"];
/// Metres above a place's roof at which its drones patrol.
const DRONE_ALTITUDE: f32 = 12.0;
/// How far those drones are scattered, as a fraction of that altitude.
const DRONE_SCATTER: f32 = 0.7;
/// The radius in metres of the sphere that tests whether a drone has room to spawn.
const DRONE_TEST_RADIUS: f32 = 0.5;
/// Metres that must be clear around that sphere.
const DRONE_CLEARANCE: f32 = 1.0;

/// Ticks from one attempt to spawn a pack of a wave to the next.
const SPAWN_INTERVAL: u64 = 9;
/// A pack picks among at least this many of the nearest posts, however far away they are.
const MIN_CANDIDATE_POSTS: usize = 3;
/// A pack picks among at most this many of the nearest posts.
const MAX_CANDIDATE_POSTS: usize = 10;
/// The heights in metres above a post, at the feet and at the head, that no player may be able to see.
const VISIBILITY_TEST_HEIGHTS: [f32; 2] = [0.3, 1.8];
/// Metres from the target within which an enemy that cannot leave the ground is worth sending.
const MAX_WALKING_DISTANCE: f32 = 70.0;
/// Metres above its post at which a wave's drone spawns.
const DRONE_SPAWN_HEIGHT: f32 = 1.2;
/// Metres to one side of the post at which each member of a pack spawns.
const PACK_OFFSETS: [f32; 3] = [0.0, 0.3, -0.3];
/// Seconds after spawning before a wave's enemy may attack.
const FIRST_ATTACK_DELAY: f32 = 1.0;

impl Heist {
    /// Spawns an enemy at `post`, and returns its slot. Returns `None` if no enemy slot is free.
    pub(crate) fn spawn_enemy(&mut self, kind: EnemyKind, post: Site) -> Option<u16> {
        let health_scale = if kind == EnemyKind::Warden {
            let teammates = self.crew.count().saturating_sub(1) as f32;
            let solo_scale = tuning::difficulty(self.threat.level, 1).health_scale;
            solo_scale * (1.0 + tuning::BOSS_HEALTH_PER_PLAYER * teammates)
        } else {
            self.threat.difficulty.health_scale
        };
        self.enemies
            .insert(kind, post, enemy_stats(kind).health * health_scale)
    }

    /// Spawns a shielded enemy that a task of kind `task` is to kill, and returns its slot.
    pub(crate) fn spawn_marked_enemy(
        &mut self,
        kind: EnemyKind,
        post: Site,
        task: TaskKind,
    ) -> Option<u16> {
        let slot = self.spawn_enemy(kind, post)?;
        let enemy = self.enemies.get_mut(slot)?;
        if matches!(task, TaskKind::Keyholder | TaskKind::Bounty) {
            enemy.max_health *= tuning::ELITE_HEALTH_SCALE;
            enemy.health = enemy.max_health;
        }
        enemy.marked_for = Some(task);
        enemy.is_shielded = true;
        Some(slot)
    }

    /// Spawns the guards of every place. The tutorial has none.
    pub(crate) fn spawn_guards(&mut self, level: &Level) {
        if self.config.mode == GameMode::Tutorial {
            return;
        }
        let layout = self.layout.clone();
        for place in &layout.places {
            for socket in &place.sockets {
                if socket.tag == "enemy" {
                    self.spawn_guard(level, socket);
                }
            }
            self.spawn_drones_above(level, place);
        }
    }

    fn spawn_guard(&mut self, level: &Level, socket: &Socket) {
        let post = Site::of_socket(socket);
        match &*socket.text {
            "lookout" => self.spawn_enemy(EnemyKind::Heavy, post),
            "lurker" => self.spawn_enemy(EnemyKind::Crawler, post),
            _ => match find_ceiling_post(level, post) {
                Some(ceiling) if self.rng.random_bool(CEILING_CRAWLER_CHANCE) => {
                    self.spawn_enemy(EnemyKind::Crawler, ceiling)
                }
                _ => self.spawn_enemy(EnemyKind::Trooper, post),
            },
        };
    }

    fn spawn_drones_above(&mut self, level: &Level, place: &Place) {
        let count = if place.is_key {
            KEY_PLACE_DRONES
        } else {
            usize::from(PLACES_WITH_A_DRONE.contains(&&*place.kind))
        };
        let center = place
            .rooms
            .center()
            .with_y(place.rooms.max.y + DRONE_ALTITUDE);
        let up = place.pose.rotation * Vec3::Y;
        for _ in 0..count {
            let scatter = random::in_unit_ball(&mut self.rng) * DRONE_ALTITUDE * DRONE_SCATTER;
            let position = place.pose.to_world(center + scatter);
            let is_inside_solid = level.world.depenetration(position, 0.0).is_some();
            if !is_inside_solid
                && !is_near_solid(level, position, DRONE_TEST_RADIUS, DRONE_CLEARANCE, 0.0)
            {
                self.spawn_enemy(EnemyKind::Drone, Site::new(position, up));
            }
        }
    }

    /// Spawns the next pack of a wave if one is due, or if the game mode is short of enemies.
    pub(crate) fn spawn_waves(&mut self, level: &Level) {
        let is_short = self.enemies.alerted_count() < usize::from(self.min_alerted_enemies());
        let is_due = self.threat.has_queued_spawn() && self.tick.is_multiple_of(SPAWN_INTERVAL);
        if (is_short || is_due) && self.try_spawn_pack(level) {
            self.threat.dequeue_spawn();
        }
    }

    /// Returns the number of enemies that the game mode keeps searching or hunting.
    fn min_alerted_enemies(&self) -> u8 {
        match self.config.mode {
            GameMode::Heist => 0,
            GameMode::Drill(count) => count,
            GameMode::Tutorial => {
                let mut tasks = self.status.tasks.iter();
                let cull = tasks.find(|task| task.kind == TaskKind::Cull);
                cull.map_or(0, |task| task.required - task.progress)
            }
        }
    }

    /// Spawns a pack out of every player's sight. Returns whether the whole pack spawned.
    fn try_spawn_pack(&mut self, level: &Level) -> bool {
        let active = self.crew.active();
        let crew_eyes = Vec::from_iter(active.map(|(_, member)| eye_position(&member.character)));
        let Some(&target) = random::choose(&mut self.rng, &crew_eyes) else {
            return false;
        };
        let candidates = self.candidate_posts(target, &crew_eyes);
        let Some(post) = random::choose(&mut self.rng, candidates) else {
            return false;
        };
        if crew_eyes
            .iter()
            .any(|&eyes| is_post_visible(level, post, eyes, self.time()))
        {
            return false;
        }
        let Some(kind) = self.choose_pack_kind(post.position.distance(target)) else {
            return false;
        };
        self.spawn_pack(kind, post, target)
    }

    /// Returns the guard posts nearest to `target` that are not too close to any player.
    fn candidate_posts(&self, target: Vec3, crew_eyes: &[Vec3]) -> Vec<Site> {
        let mut posts = Vec::from_iter(self.layout.sockets("guard").map(Site::of_socket));
        posts.retain(|post| {
            let is_far = |eyes: &Vec3| eyes.distance(post.position) > tuning::MIN_WAVE_DISTANCE;
            crew_eyes.iter().all(is_far)
        });
        let distance_squared = |post: &Site| post.position.distance_squared(target);
        posts.sort_by(|a, b| distance_squared(a).total_cmp(&distance_squared(b)));
        let count_in_range = posts
            .iter()
            .take_while(|post| post.position.distance(target) < tuning::MAX_WAVE_DISTANCE)
            .count();
        posts.truncate(count_in_range.clamp(MIN_CANDIDATE_POSTS, MAX_CANDIDATE_POSTS));
        posts
    }

    /// Picks the kind of a pack that spawns `distance` metres from its target.
    fn choose_pack_kind(&mut self, distance: f32) -> Option<EnemyKind> {
        let can_walk_there = distance < MAX_WALKING_DISTANCE;
        let mut kinds = vec![EnemyKind::Drone];
        if self.config.mode != GameMode::Tutorial {
            kinds.push(EnemyKind::Trooper);
            if can_walk_there {
                kinds.push(EnemyKind::Crawler);
            }
        }
        if can_walk_there && self.threat.level >= tuning::MIN_HEAVY_THREAT && self.rng.random() {
            kinds.push(EnemyKind::Heavy);
        }
        random::choose(&mut self.rng, kinds)
    }

    /// Spawns a pack at `post`, and sends it to `target`. Returns whether there was room for all of it.
    fn spawn_pack(&mut self, kind: EnemyKind, post: Site, target: Vec3) -> bool {
        let height = if kind == EnemyKind::Drone {
            DRONE_SPAWN_HEIGHT
        } else {
            0.0
        };
        let sideways = post.up.any_orthonormal_vector();
        let pack_size = usize::from(enemy_stats(kind).pack_size);
        for offset in PACK_OFFSETS.into_iter().cycle().take(pack_size) {
            let site = Site::new(post.above(height) + sideways * offset, post.up);
            let slot = self.spawn_enemy(kind, site);
            let Some(enemy) = slot.and_then(|slot| self.enemies.get_mut(slot)) else {
                return false;
            };
            enemy.is_transient = true;
            enemy.hear(target, self.tick);
            enemy.attack = AttackState::Cooldown {
                end_tick: self.tick + ticks(FIRST_ATTACK_DELAY),
            };
        }
        true
    }
}

/// Returns a post on the flat ceiling above `post`, if there is one and a crawler could cling to it.
fn find_ceiling_post(level: &Level, post: Site) -> Option<Site> {
    let origin = post.above(POST_PROBE_HEIGHT);
    if level.field.refuses_powers(Query::new(origin, 0.0)) {
        return None;
    }
    let hit = level
        .world
        .cast(&Ray::new(origin, post.up, CEILING_PROBE_LENGTH), 0.0)?;
    let is_flat = hit.normal.dot(post.up) < -MIN_CEILING_COS;
    is_flat.then(|| Site::new(hit.point - post.up * CEILING_OFFSET, -post.up))
}

fn is_post_visible(level: &Level, post: Site, eyes: Vec3, time: f64) -> bool {
    VISIBILITY_TEST_HEIGHTS
        .into_iter()
        .any(|height| has_line_of_sight(level, eyes, post.above(height), time))
}
