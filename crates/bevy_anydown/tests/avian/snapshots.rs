//! A simulation with avian continues to the same bits after a snapshot is restored.

use bevy::prelude::*;
use bevy_anydown::anydown::motion::{Button, ControllerKind, Input};
use bevy_anydown::anydown::scene::Body;
use bevy_anydown::anydown::space::Motion;
use bevy_anydown::anydown::{Placement, Pose, Shape, Solid, Source};
use bevy_anydown::avian::avian3d::prelude::*;
use bevy_anydown::*;

use crate::app::TestApp;
use crate::bodies::{crate_at, position};
use crate::new_app;
use crate::ragdolls::{rigs, spawn_joints};

/// A tower of crates that a hover character topples, a heap of props that falls on a walker, a
/// turntable, and a character who is thrown at the tower as a ragdoll.
struct Yard {
    app: App,
    hover: Entity,
    walker: Entity,
    victim: Entity,
    top_crate: Entity,
}

impl Yard {
    fn new(floor: Solid) -> Self {
        let mut app = new_app();
        app.spawn(GravitySource(
            Source::new("floor", floor.shape.clone())
                .placed(floor.placement.clone())
                .strength(10.0),
        ));
        app.spawn(Ground(floor));
        let spinning =
            Placement::at([-6.0, 0.0, 0.0]).moving(Motion::default().spin([0.0, 40.0, 0.0]));
        app.spawn(Ground(
            Solid::new(Shape::cuboid([4.0, 0.4, 4.0])).placed(spinning),
        ));
        app.spawn(crate_at(Vec3::new(-5.0, 0.8, 0.0), 10.0));
        let tower =
            [0.5, 1.5, 2.5, 3.5].map(|y| app.spawn(crate_at(Vec3::new(y * 0.02, y, -3.0), 4.0)));
        // Props under a turned parent have poses that their transforms can only approximate.
        let level =
            app.spawn(Transform::from_xyz(6.0, 0.0, 0.0).with_rotation(Quat::from_rotation_y(0.7)));
        for index in 0..6_u8 {
            let shape = [Shape::sphere(0.3), Shape::cuboid([0.5, 0.3, 0.8])]
                [usize::from(index % 2)]
            .clone();
            let start = Transform::from_xyz(f32::from(index) * 0.05, 3.0 + f32::from(index), 0.1);
            app.spawn((
                Prop(Body::new(shape, Pose::IDENTITY, 15.0)),
                start,
                ChildOf(level),
            ));
        }
        let victim = app.spawn((Actor::default(), Transform::from_xyz(-2.0, 0.0, -3.0)));
        let mut rig = spawn_joints(&mut app, victim, &rigs::person().joints(1));
        rig.begins_animated = false;
        app.world_mut().entity_mut(victim).insert(rig);
        // The rig is bound in the first frame, and a snapshot cannot bind it.
        app.run_updates(2);
        let mut hover = Actor::new(ControllerKind::Hover);
        hover.input = Input::default().moving([0.0, 1.0]);
        Self {
            hover: app.spawn(hover),
            walker: app.spawn((Actor::default(), Transform::from_xyz(6.0, 0.0, 0.0))),
            victim,
            top_crate: tower[3],
            app,
        }
    }

    /// Plays the ticks in `ticks`, and returns the bytes of the state after each.
    fn play(&mut self, ticks: std::ops::Range<u32>) -> Vec<Vec<u8>> {
        let mut states = Vec::new();
        for tick in ticks {
            self.tick(tick);
            states.push(Snapshot::save(self.app.world_mut()).to_bytes());
        }
        states
    }

    fn tick(&mut self, tick: u32) {
        let mut hover = self.app.get_mut::<Actor>(self.hover);
        match tick {
            100 => hover.input = hover.input.press(Button::Jump).turning(90.0),
            130 => hover.controller = ControllerKind::Walker,
            150 => hover.controller = ControllerKind::Hover,
            _ => {}
        }
        if tick == 10 {
            let character = &mut self.app.get_mut::<Actor>(self.victim).character;
            character.velocity = [5.0, 3.0, 0.0].into();
            character.hit(0.0, 2.5);
        }
        if tick == 90 {
            self.app.get_mut::<Actor>(self.walker).input = Input::default().moving([-1.0, 0.3]);
        }
        self.app.run_updates(1);
    }
}

const TICKS: u32 = 200;

fn floors() -> [Solid; 3] {
    let planet = Solid::new(Shape::sphere(60.0)).placed(Pose::at([0.0, -60.0, 0.0]));
    // Avian gets an endless shell as tiles, which come and go.
    let tiled = Solid::new(Shape::Plane)
        .shell(0.2)
        .placed(Pose::at([0.0, -0.2, 0.0]));
    [Solid::new(Shape::Plane), planet, tiled]
}

/// Describes the first place at which two runs differ.
fn first_difference(first: &[Vec<u8>], second: &[Vec<u8>]) -> Option<String> {
    assert_eq!(first.len(), second.len());
    let tick = first.iter().zip(second).position(|(a, b)| a != b)?;
    let [first, second] =
        [first, second].map(|run| format!("{:?}", Snapshot::from_bytes(&run[tick]).unwrap()));
    let same = first
        .bytes()
        .zip(second.bytes())
        .take_while(|(a, b)| a == b)
        .count();
    let [first, second] = [first, second]
        .map(|text| text[same.saturating_sub(600)..text.len().min(same + 200)].to_owned());
    Some(format!("after {tick} ticks, {first} is not {second}"))
}

#[test]
fn crates_props_characters_and_a_ragdoll_continue_to_the_same_bits() {
    for (index, floor) in floors().into_iter().enumerate() {
        let mut yard = Yard::new(floor);
        let original = yard.play(0..TICKS);
        assert!(
            position(&yard.app, yard.top_crate).y < 2.0,
            "the tower has fallen"
        );
        for tick in [140, 0, 30, 95] {
            let snapshot = Snapshot::from_bytes(&original[tick]).unwrap();
            snapshot.restore(yard.app.world_mut()).unwrap();
            let replayed = yard.play(tick as u32 + 1..TICKS);
            let difference = first_difference(&original[tick + 1..], &replayed);
            assert_eq!(difference, None, "floor {index}, from tick {tick}");
        }
    }
}

#[test]
fn a_peer_that_rolls_back_on_every_tick_stays_with_one_that_never_saves() {
    let [mut steady, mut rewinding] = [(); 2].map(|()| Yard::new(Solid::new(Shape::Plane)));
    for tick in 0..TICKS {
        steady.tick(tick);
        rewinding.tick(tick);
        let snapshot = Snapshot::save(rewinding.app.world_mut());
        rewinding.app.get_mut::<Actor>(rewinding.walker).input =
            Input::default().moving([1.0, 0.0]);
        rewinding.app.run_updates(2);
        snapshot.restore(rewinding.app.world_mut()).unwrap();
    }
    let [first, second] = [steady, rewinding].map(|mut yard| yard.play(TICKS..TICKS + 1));
    assert_eq!(first_difference(&first, &second), None);
}

#[test]
fn a_peer_that_joins_late_continues_from_the_bytes() {
    let mut host = Yard::new(Solid::new(Shape::Plane));
    let original = host.play(0..TICKS);
    let mut guest = Yard::new(Solid::new(Shape::Plane));
    let snapshot = Snapshot::from_bytes(&original[70]).unwrap();
    snapshot.restore(guest.app.world_mut()).unwrap();
    assert_eq!(
        first_difference(&original[71..], &guest.play(71..TICKS)),
        None
    );
}

#[test]
fn a_tall_stack_stands_as_it_does_without_rollback() {
    let mut app = new_app();
    app.set_ambient(Vec3::NEG_Y * 10.0);
    app.spawn(Ground(Solid::new(Shape::Plane)));
    let stack = Vec::from_iter(
        (0..8_u8).map(|y| app.spawn(crate_at(Vec3::Y * (f32::from(y) + 0.5), 20.0))),
    );
    app.run_updates(300);
    assert!(position(&app, stack[7]).distance(Vec3::Y * 7.5) < 0.05);
    assert!(app.get::<LinearVelocity>(stack[7]).length() < 0.02);
}

#[test]
fn a_body_that_is_interpolated_has_its_restored_transform_in_the_next_tick() {
    #[derive(Resource, Default)]
    struct Seen(Vec<Vec3>);

    for kind in [RigidBody::Dynamic, RigidBody::Kinematic] {
        let mut app = new_app();
        let velocity = LinearVelocity(Vec3::X * 6.0);
        let body = app.spawn((
            kind,
            Collider::sphere(0.5),
            velocity,
            TransformInterpolation,
        ));
        let watch = move |transforms: Query<&Transform>, mut seen: ResMut<Seen>| {
            seen.0.push(transforms.get(body).unwrap().translation);
        };
        app.init_resource::<Seen>().add_systems(FixedUpdate, watch);
        app.run_updates(10);
        let snapshot = Snapshot::save(app.world_mut());
        app.run_updates(10);
        snapshot.restore(app.world_mut()).unwrap();
        app.run_updates(10);
        let seen = &app.world().resource::<Seen>().0;
        assert!((seen[10].x - 1.0).abs() < 1e-3);
        assert_eq!(seen[10..20], seen[20..]);
    }
}
