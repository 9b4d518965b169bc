//! Navigation: what is found, what is chosen, and whether the real controller gets there.

mod areas;
mod changes;
mod crowds;
mod doorways;
mod flood;
mod following;
mod grids;
mod judgement;
mod levels;
mod movers;
mod moves;
mod random_geometry;
mod reasons;
mod sizes;
mod spots;
#[path = "../support/mod.rs"]
mod support;
mod surfaces;

use anydown::glam::Vec3;
use anydown::motion::{Character, Settings};
use anydown::nav::{Agent, AgentId, Follower, Journey, Move, Navigation, Request, Route};
use anydown::{Level, Pose, Scene, Shape, Solid};

fn block(center: [f32; 3], size: [f32; 3]) -> Solid {
    Solid::new(Shape::cuboid(size)).placed(Pose::at(center))
}

/// These solids over a floor 60 m square, in a gravity of 10.
fn yard(solids: impl IntoIterator<Item = Solid>) -> Scene {
    solids.into_iter().fold(
        Scene::default()
            .ambient([0.0, -10.0, 0.0])
            .solid(block([0.0, -1.0, 0.0], [60.0, 2.0, 60.0])),
        Scene::solid,
    )
}

/// A room 8 m square and 4 m high round the origin, with a doorway of this width in its +X wall.
fn room(door: f32) -> Vec<Solid> {
    let jamb = |side: f32| {
        block(
            [4.25, 2.0, side * (4.5 + door * 0.5) * 0.5],
            [0.5, 4.0, 4.5 - door * 0.5],
        )
    };
    let sides = [-1.0, 1.0].map(|side| block([0.0, 2.0, side * 4.25], [8.0, 4.0, 0.5]));
    let rest = [
        block([-4.25, 2.0, 0.0], [0.5, 4.0, 9.0]),
        block([0.0, 4.25, 0.0], [9.0, 0.5, 9.0]),
        block([4.25, 3.15, 0.0], [0.5, 1.7, door.max(0.1)]),
    ];
    [jamb(-1.0), jamb(1.0)]
        .into_iter()
        .chain(sides)
        .chain(rest)
        .collect()
}

/// Returns `scene` with its solids and its ambient gravity turned and moved by `pose`.
fn turned(mut scene: Scene, pose: Pose) -> Scene {
    scene.ambient = pose.rotation * scene.ambient;
    for solid in &mut scene.solids {
        solid.placement.pose = pose.then(&solid.placement.pose);
    }
    scene
}

/// Returns the default settings for a character `scale` times as large, in as many times the gravity.
fn scaled_settings(scale: f32) -> Settings {
    let mut settings = Settings::default();
    for length in [
        &mut settings.height,
        &mut settings.radius,
        &mut settings.step_height,
        &mut settings.walk_speed,
        &mut settings.jump_speed,
        &mut settings.acceleration,
        &mut settings.braking,
        &mut settings.air_acceleration,
        &mut settings.safe_landing_speed,
    ] {
        *length *= scale;
    }
    settings
}

struct Course {
    level: Level,
    navigation: Navigation,
    agent: AgentId,
}

impl Course {
    fn new(scene: Scene, agent: Agent) -> Self {
        let level = Level::new(scene).unwrap();
        let mut navigation = Navigation::new(&level, 0.0).unwrap();
        Self {
            agent: navigation.add_agent(&level, agent, 0.0).unwrap(),
            level,
            navigation,
        }
    }

    fn request(&self, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Request {
        Request::new(self.agent, from, to)
    }

    fn route(&self, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> Option<Route> {
        self.navigation.route(&self.level, &self.request(from, to))
    }

    /// Follows a route for up to `seconds`, and returns the character where it ends.
    #[track_caller]
    fn follow(&self, request: Request, seconds: f64) -> (Route, Character) {
        let route = self
            .navigation
            .route(&self.level, &request)
            .expect("there is a route");
        let mut character = route.character_at_start();
        let mut follower = Follower::new(self.agent, request.to);
        follower.request = request;
        let journey = follower.travel(&self.navigation, &self.level, &mut character, 0.0..seconds);
        assert!(
            journey.arrived && journey.damage == 0.0,
            "it stopped at {} on {:?}",
            character.position,
            plan(&route)
        );
        (route, character)
    }

    /// Finds a route, and has the real controller follow it to within a stride of `to`.
    #[track_caller]
    fn travel(&self, from: impl Into<[f32; 3]>, to: impl Into<[f32; 3]>) -> (Route, Journey) {
        let to = Vec3::from(to.into());
        let route = self.route(from, to).expect("there is a route");
        let mut character = route.character_at_start();
        let journey = Follower::new(self.agent, to).travel(
            &self.navigation,
            &self.level,
            &mut character,
            0.0..90.0,
        );
        assert!(
            journey.arrived && character.position.distance(to) < 1.5,
            "it stopped at {} on {:?}",
            character.position,
            plan(&route)
        );
        (route, journey)
    }
}

fn plan(route: &Route) -> Vec<(Move, Vec3)> {
    route
        .steps
        .iter()
        .map(|step| (step.kind, step.position))
        .collect()
}

fn uses(route: &Route, kind: Move) -> bool {
    route.steps.iter().any(|step| step.kind == kind)
}

fn shifts(route: &Route) -> bool {
    route.steps.iter().any(|step| step.kind.power().is_some())
}
