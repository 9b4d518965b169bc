//! Random walks on third-party levels, in which nothing tunnels, sticks or jitters.
//!
//! The levels are in `levels/` under `ANYDOWN_TEST_DATA`. Each has a scene file, and a table of
//! pairs of points that Recast found to be standing places.

use std::f32::consts::TAU;
use std::path::PathBuf;
use std::sync::OnceLock;

use anydown::collision::Capsule;
use anydown::glam::{Quat, Vec3};
use anydown::motion::{Button, Input, Settings, Stance};
use anydown::{Scene, Shape};
use rand::RngExt;

use super::case::Case;
use super::families::ON_FOOT;
use super::obstacle::Obstacle;
use super::run::{Run, path_length};
use super::{Family, Verdict, require};

/// The length of one walk, in seconds. A walk ends early if it falls off the level.
const WALK_SECONDS: f64 = 60.0;
/// The time over which a character is judged to be blocked, in seconds.
const BLOCKED_SECONDS: f32 = 0.4;
/// A character that stays within this distance for that time is blocked, in metres.
const BLOCKED_DISTANCE: f32 = 0.05;
/// The most by which a blocked character's path may be longer than twice its extent, in metres.
const MAX_BLOCKED_JITTER: f32 = 0.02;
/// A character that gets this far from where it was blocked is free, in metres.
const ESCAPE_DISTANCE: f32 = 0.5;

/// Lists a family of walks for each level. A level is loaded once, when it is first walked.
macro_rules! walks {
    ($($name:literal),+) => {
        &[$(Family {
            name: $name,
            controllers: ON_FOOT,
            play: |case| {
                static TERRAIN: OnceLock<Terrain> = OnceLock::new();
                walk(case, TERRAIN.get_or_init(|| Terrain::load($name)))
            },
        }),+]
    };
}

/// The families that need the third-party levels.
pub(crate) const WALKS: &[Family] = walks!["dungeon", "nav_test", "undulating", "zdm2"];

/// A level in its own frame, with Y up.
struct Terrain {
    scene: Scene,
    obstacles: Vec<Obstacle>,
    /// Positions of the feet, on or just above the ground, at which the capsule is clear.
    starts: Vec<Vec3>,
    /// The height of the lowest vertex.
    bottom: f32,
}

impl Terrain {
    fn load(name: &str) -> Self {
        let data = std::env::var_os("ANYDOWN_TEST_DATA").expect("ANYDOWN_TEST_DATA is not set");
        let path = PathBuf::from(data).join("levels").join(name);
        let scene = anydown::formats::load(path.with_extension("toml"))
            .unwrap()
            .scene;
        let mut obstacles = Vec::new();
        let mut bottom = f32::INFINITY;
        for solid in &scene.solids {
            let Shape::Mesh(mesh) = &solid.shape else {
                panic!("{name} has a solid that is not a mesh");
            };
            let pose = solid.placement.at_time(0.0).pose;
            obstacles.push(Obstacle::of_mesh(mesh, pose));
            let heights = mesh
                .vertices()
                .iter()
                .map(|&vertex| pose.to_world(vertex).y);
            bottom = heights.fold(bottom, f32::min);
        }

        let table = std::fs::read_to_string(path.with_extension("pairs.csv")).unwrap();
        let mut starts = Vec::new();
        for row in table.lines().skip(1) {
            let numbers: Vec<f32> = row.split(',').map(|cell| cell.parse().unwrap()).collect();
            let ends = numbers.chunks_exact(3).map(Vec3::from_slice);
            starts.extend(ends.map(|end| end + Vec3::Y * 0.1));
        }
        starts.retain(|&feet| is_clear(&obstacles, feet));
        Self {
            scene,
            obstacles,
            starts,
            bottom,
        }
    }
}

fn is_clear(obstacles: &[Obstacle], feet: Vec3) -> bool {
    let settings = Settings::default();
    let capsule = Capsule {
        a: feet + Vec3::Y * settings.radius,
        b: feet + Vec3::Y * settings.eye_height(),
        radius: settings.radius,
    };
    obstacles
        .iter()
        .all(|obstacle| obstacle.penetration(&capsule, 0.0) == 0.0)
}

/// Runs in straight legs from a random standing place, with some jumps and some rests.
fn walk(case: &mut Case, terrain: &Terrain) -> Verdict {
    case.scale = 1.0;
    case.is_mesh = true;
    case.settings.ragdoll_time = 0.0;
    case.draw_speed(1.0..10.0);
    let mut scene = terrain.scene.clone();
    scene.ambient = case.frame.rotation * scene.ambient;
    for solid in &mut scene.solids {
        solid.placement = solid.placement.within(&case.frame.into());
    }
    let feet = terrain.starts[case.rng.random_range(0..terrain.starts.len())];
    let mut run = Run::in_scene(case, scene, terrain.obstacles.clone(), feet, Vec3::X);
    run.settle()?;

    while run.time() < WALK_SECONDS && run.feet().y > terrain.bottom - 1.0 {
        let mut input = run.toward(horizontal(case.rng.random_range(0.0..TAU)));
        if case.rng.random_bool(0.2) {
            run.hold(0.2, input.press(Button::Jump))?;
            input = input.hold(Button::Jump);
        }
        run.hold(case.rng.random_range(0.5..2.5), input)?;
        if is_blocked(&run) {
            require_no_jitter(&mut run, input)?;
            if !escape(&mut run)? {
                let limit = case.settings.step_height;
                require!(has_dropped_in(&run, limit), "is stuck {}", run.place());
                return Ok(());
            }
        } else if case.rng.random_bool(0.2) {
            rest(&mut run)?;
        }
    }
    Ok(())
}

fn horizontal(angle: f32) -> Vec3 {
    Quat::from_rotation_y(angle) * Vec3::X
}

/// Returns the greatest distance of the feet from where they are now, over the recent past.
fn recent_extent(run: &Run) -> f32 {
    let states = run.recent(BLOCKED_SECONDS).iter();
    let distances = states.map(|state| state.position.distance(run.feet()));
    distances.fold(0.0, f32::max)
}

fn is_blocked(run: &Run) -> bool {
    recent_extent(run) < BLOCKED_DISTANCE
}

/// Goes on pushing, and requires that the character does not go to and fro. It may slide.
fn require_no_jitter(run: &mut Run, input: Input) -> Verdict {
    run.hold(BLOCKED_SECONDS * 2.0, input)?;
    let path = path_length(run.recent(BLOCKED_SECONDS));
    let limit = recent_extent(run) * 2.0 + MAX_BLOCKED_JITTER;
    require!(
        path <= limit,
        "jitters {path:.3} m while it pushes {}",
        run.place()
    );
    Ok(())
}

/// Lets go of the stick. If the character comes to stand, it must keep still.
fn rest(run: &mut Run) -> Verdict {
    run.hold(0.8, Input::default())?;
    let recent = run.recent(BLOCKED_SECONDS);
    if recent.iter().all(|state| state.stance == Stance::Grounded) {
        run.require_still(Input::default())?;
    }
    Ok(())
}

/// Returns the last position of the feet that is an escape's distance from `trap`.
fn way_in(run: &Run, trap: Vec3) -> Option<Vec3> {
    let mut positions = run.states.iter().rev().map(|state| state.position);
    positions.find(|position| position.distance(trap) > ESCAPE_DISTANCE)
}

/// Walks back the way that it came, and then in eight other directions, without jumping. Returns
/// whether the character got free.
fn escape(run: &mut Run) -> Result<bool, String> {
    let trap = run.feet();
    let back = way_in(run, trap).and_then(|from| (from - trap).with_y(0.0).try_normalize());
    let others = (0..8).map(|eighth| horizontal(eighth as f32 * TAU / 8.0));
    for direction in back.into_iter().chain(others) {
        for _ in 0..run.ticks(run.time_for(ESCAPE_DISTANCE)) {
            run.step(run.toward(direction))?;
            if run.feet().distance(trap) > ESCAPE_DISTANCE {
                return Ok(true);
            }
        }
    }
    Ok(false)
}

/// Returns whether the character came down by more than `step_height` to where it is, which may
/// then be a real pit.
fn has_dropped_in(run: &Run, step_height: f32) -> bool {
    way_in(run, run.feet()).is_some_and(|from| from.y - run.feet().y > step_height)
}
