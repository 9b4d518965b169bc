//! Generating the stages of a sphere's key objective.
//!
//! 1. A lock elsewhere in the sphere: a keyholder or a transmitter.
//! 2. Locks on the key place's outer walls: breakers or emitters.
//! 3. A finale in its chamber, which depends on the kind of place: the boss, the puzzle or the power source.
//!
//! The tutorial has a fixed series of stages instead.

use anydown::Level;
use anydown::collision::{Collision, Ray};
use anydown::glam::Vec3;
use anydown::worldgen::{Place, Socket};
use rand::RngExt;
use rand_pcg::Pcg64;

use super::{Task, TaskKind};
use crate::heist::{AxisDirection, Layout, Site, random};
use crate::tuning;

/// The kinds of place in which a keyholder can stand.
const KEYHOLDER_PLACES: [&str; 2] = ["habitat", "depot"];
/// The number of locks on the outer walls, when they are breakers.
const BREAKER_COUNT: usize = 3;
/// The number of locks on the outer walls, when they are emitters.
const EMITTER_COUNT: usize = 4;

/// The number of random points that are tried for the locks on the outer walls.
const WALL_ATTEMPTS: usize = 400;
/// Metres outside a place's bounds from which its wall is probed for.
const WALL_PROBE_MARGIN: f32 = 6.0;
/// Metres around a lock for which the wall must be flat.
const FLAT_WALL_RADIUS: f32 = 1.4;
/// Metres by which a wall may be uneven and still count as flat.
const FLATNESS_TOLERANCE: f32 = 0.05;
/// The length in metres of the clear approach that a lock needs.
const MIN_APPROACH_LENGTH: f32 = 5.0;
/// The radius in metres of that approach.
const APPROACH_RADIUS: f32 = 1.5;
/// Two walls are on different sides if the cosine of the angle between their normals is below this.
const DIFFERENT_SIDE_COS: f32 = 0.5;

/// Metres above the plaza at which the tutorial's beacon in the air is.
const TUTORIAL_BEACON_HEIGHT: f32 = 38.0;
/// The kills that the tutorial asks for.
const TUTORIAL_KILLS: u8 = 3;

/// Returns random stages for the key objective of the sphere with this `layout` and `level`.
pub(crate) fn random_key_stages(layout: &Layout, level: &Level, rng: &mut Pcg64) -> Vec<Vec<Task>> {
    let mut stages = Vec::new();
    if let Some(task) = remote_lock(layout, rng) {
        stages.push(vec![task]);
    }
    let locks = wall_locks(layout.key_place(), level, rng);
    if !locks.is_empty() {
        stages.push(locks);
    }
    for task in finale(layout.key_place()) {
        stages.push(vec![task]);
    }
    stages
}

fn remote_lock(layout: &Layout, rng: &mut Pcg64) -> Option<Task> {
    let posts = layout
        .other_places()
        .iter()
        .filter(|place| KEYHOLDER_PLACES.contains(&&*place.kind))
        .flat_map(|place| &place.sockets)
        .filter(|socket| socket.tag == "enemy");
    let mut locks = Vec::new();
    if let Some(socket) = random::choose(rng, posts) {
        locks.push(Task::new(
            TaskKind::Keyholder,
            Some(Site::of_socket(socket)),
        ));
    }
    if let Some(socket) = random::choose(rng, layout.sockets("transmitter")) {
        locks.push(Task::new(
            TaskKind::Transmitter,
            Some(Site::of_socket(socket)),
        ));
    }
    random::choose(rng, locks)
}

/// Returns locks on the outside of `place`, each on a different side. There may be room for too few.
fn wall_locks(place: &Place, level: &Level, rng: &mut Pcg64) -> Vec<Task> {
    let (kind, count) = if rng.random() {
        (TaskKind::Breaker, BREAKER_COUNT)
    } else {
        (TaskKind::Emitter, EMITTER_COUNT)
    };
    let mut sites = Vec::<Site>::new();
    for _ in 0..WALL_ATTEMPTS {
        if let Some(site) = sample_outer_wall(place, level, rng)
            && sites.len() < count
            && sites
                .iter()
                .all(|other| other.up.dot(site.up) < DIFFERENT_SIDE_COS)
        {
            sites.push(site);
        }
    }
    sites
        .into_iter()
        .map(|site| Task::new(kind, Some(site)))
        .collect()
}

/// Raycasts at a random point on a random side of `place`. Returns the hit if a lock would fit there.
fn sample_outer_wall(place: &Place, level: &Level, rng: &mut Pcg64) -> Option<Site> {
    let sides = AxisDirection::all().filter(|&side| place.is_aloft || side != AxisDirection::DOWN);
    let local_outward = random::choose(rng, sides)?.vector();
    let half_extents = place.rooms.size() * 0.5;
    let along_wall = (random::in_unit_ball(rng) * half_extents).reject_from(local_outward);
    let local_origin =
        place.rooms.center() + along_wall + local_outward * (half_extents + WALL_PROBE_MARGIN);
    let origin = place.pose.to_world(local_origin);
    let outward = place.pose.rotation * local_outward;
    let probe_length = half_extents.dot(local_outward).abs() + WALL_PROBE_MARGIN;
    let probe = |origin: Vec3, radius: f32| {
        let ray = Ray::new(origin, -outward, probe_length).radius(radius);
        level.world.cast(&ray, 0.0)
    };

    let hit = probe(origin, 0.0)?;
    if level.world.index(hit.surface) != Some(place.solid) {
        return None;
    }
    let hits_same_plane = |origin: Vec3, radius: f32| {
        let expected_distance = hit.distance - radius;
        probe(origin, radius)
            .is_some_and(|other| (other.distance - expected_distance).abs() < FLATNESS_TOLERANCE)
    };
    let (tangent, bitangent) = outward.any_orthonormal_pair();
    let is_flat = [tangent, bitangent, -tangent, -bitangent]
        .into_iter()
        .all(|side| hits_same_plane(origin + side * FLAT_WALL_RADIUS, 0.0));
    let has_approach =
        hit.distance > MIN_APPROACH_LENGTH && hits_same_plane(origin, APPROACH_RADIUS);
    (is_flat && has_approach).then(|| Site::new(hit.point, outward))
}

/// Returns the tasks in the key place's chamber, in order.
fn finale(place: &Place) -> Vec<Task> {
    let socket = place
        .sockets
        .iter()
        .find(|socket| socket.tag == "objective");
    let site = socket.map(Site::of_socket);
    match &*place.kind {
        "arena" => vec![Task::new(TaskKind::Boss, site)],
        "gyre" => vec![Task::new(TaskKind::Core, site)],
        _ => vec![
            Task::new(TaskKind::PowerSource, site),
            Task::new(TaskKind::SpinUp, site).with_steps(tuning::SPIN_UP_TIME),
        ],
    }
}

/// Returns the tutorial's stages, which have one task each.
pub(crate) fn tutorial_stages(layout: &Layout, level: &Level) -> Vec<Vec<Task>> {
    let up = layout.entry.closed_pose.rotation * Vec3::Y;
    let plaza = Site::new(level.spawn(0.0).position, up);
    let air_beacon = Site::new(plaza.above(TUTORIAL_BEACON_HEIGHT), up);
    let salvage = nearest_site(layout.sockets("salvage"), plaza.position);
    let vaults = layout.places.iter().filter(|place| place.kind == "vault");
    let strongboxes = vaults.filter_map(|place| place.sockets.first());
    let strongbox = nearest_site(strongboxes, plaza.position);
    let tasks = [
        Task::new(TaskKind::Walk, Some(plaza)),
        Task::new(TaskKind::Fall, Some(air_beacon)),
        Task::new(TaskKind::Roll, None),
        Task::new(TaskKind::Cull, None).with_steps(TUTORIAL_KILLS),
        Task::new(TaskKind::Salvage, salvage),
        Task::new(TaskKind::Crack, strongbox),
        Task::new(TaskKind::Silence, None),
    ];
    tasks.into_iter().map(|task| vec![task]).collect()
}

fn nearest_site<'a>(sockets: impl Iterator<Item = &'a Socket>, point: Vec3) -> Option<Site> {
    let distance = |site: &Site| site.position.distance(point);
    sockets
        .map(Site::of_socket)
        .min_by(|a, b| distance(a).total_cmp(&distance(b)))
}
