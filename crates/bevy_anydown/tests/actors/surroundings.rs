//! Actors with the game's own gravity, collision and moves.

use bevy::ecs::system::{RunSystemOnce, SystemParam};
use bevy_anydown::anydown::collision::{Capsule, Collision, Hit, Ray, SurfaceId};
use bevy_anydown::anydown::motion::{
    Button, Move, MoveContext, MoveRole, MoveSet, Reason, Surroundings,
};
use bevy_anydown::anydown::space::Moving;
use bevy_anydown::anydown::{Pose, collision, glam};

use super::*;

#[test]
fn an_actor_with_its_own_gravity_and_collision_ignores_the_levels() {
    let mut app = with_floor();
    let wall = block([2.0, 40.0, 40.0]).0.placed(Pose::at([6.0, 0.0, 0.0]));
    let own = (
        OwnGravity::new(glam::Vec3::X * 10.0),
        OwnCollision::new(collision::World::new(&[wall]).unwrap()),
    );
    app.spawn((block([1.0, 9.0, 9.0]), Transform::from_xyz(3.0, 0.0, 0.0)));
    let start = Transform::from_xyz(0.0, 3.0, 0.0);
    let special = app.spawn((Actor::default(), own, start));
    let ordinary = app.spawn((Actor::default(), Transform::from_xyz(0.0, 3.0, 9.0)));
    app.run_updates(120);
    assert_at(feet(&app, special), [5.0, 3.0, 0.0], 0.01);
    assert_at(
        character(&app, special).up.to_bevy(),
        [-1.0, 0.0, 0.0],
        1e-3,
    );
    assert_at(feet(&app, ordinary), [0.0, 0.0, 9.0], 0.01);
}

/// An endless floor at the height of its entity's transform.
#[derive(Component)]
struct Deck;

#[derive(SystemParam)]
struct Decks<'w, 's> {
    decks: Query<'w, 's, (Entity, &'static Transform), With<Deck>>,
    actors: Query<'w, 's, &'static Actor>,
}

impl Collision for Decks<'_, '_> {
    fn contacts(&self, capsule: &Capsule, reach: f32, _: f64, report: &mut dyn FnMut(Hit)) {
        for (entity, transform) in &self.decks {
            let height = transform.translation.y;
            let low = if capsule.a.y < capsule.b.y {
                capsule.a
            } else {
                capsule.b
            };
            let gap = low.y - capsule.radius - height;
            if gap <= reach {
                report(Hit::new(
                    low.with_y(height),
                    glam::Vec3::Y,
                    gap,
                    entity_surface(entity),
                ));
            }
        }
    }

    fn cast(&self, ray: &Ray, _: f64) -> Option<Hit> {
        let (entity, transform) = self.decks.single().ok()?;
        let height = transform.translation.y;
        let distance = ((height + ray.radius - ray.origin.y) / ray.direction.y).max(0.0);
        let point = ray.at(distance).with_y(height);
        let hit = Hit::new(point, glam::Vec3::Y, distance, entity_surface(entity));
        (ray.direction.y < 0.0 && distance <= ray.length).then_some(hit)
    }

    fn frame(&self, surface: SurfaceId, _: f64) -> Option<Moving> {
        let is_deck = self
            .decks
            .iter()
            .any(|(entity, _)| entity_surface(entity) == surface);
        is_deck.then(|| Moving::still(Pose::IDENTITY))
    }
}

impl SurroundingsHook for Decks<'_, '_> {
    fn surround(&self, actor: Entity, standard: Surroundings, run: &mut dyn FnMut(Surroundings)) {
        if self.actors.get(actor).unwrap().controller == ControllerKind::Skater {
            return;
        }
        let both = Union(standard.collision, self);
        let mut own = standard;
        own.collision = &both;
        run(own);
    }
}

#[test]
fn a_hook_adds_collision_that_reads_transforms_and_actors() {
    let mut app = crate::new_app_with(SurroundingsPlugin::<Decks>::default());
    app.set_ambient(GRAVITY);
    app.spawn(Ground(Solid::new(Shape::Plane)));
    app.spawn((
        block([40.0, 40.0, 1.0]),
        Transform::from_xyz(0.0, 0.0, -5.5),
    ));
    let deck = app.spawn((Deck, Transform::from_xyz(0.0, 3.0, 0.0)));
    let at = |x: f32| Transform::from_xyz(x, 3.5, 0.0);
    let walker = app.spawn((walking(ControllerKind::Walker), at(0.0)));
    let hover = app.spawn((Actor::new(ControllerKind::Hover), at(3.0)));
    let skater = app.spawn((Actor::new(ControllerKind::Skater), at(6.0)));
    let camera = app.spawn(FollowCamera::new(walker));
    app.run_updates(5);
    app.get_mut::<FollowCamera>(camera).rig.look(0.0, 60.0);
    app.run_updates(120);
    assert_at(feet(&app, walker), [0.0, 3.0, -4.7], 0.01);
    assert_at(feet(&app, hover), [3.0, 3.0, 0.0], 0.02);
    assert_at(feet(&app, skater), [6.0, 0.0, 0.0], 0.01);
    assert!(app.get::<Transform>(camera).translation.y > 3.0);

    let cast_down = move |surroundings: ActorSurroundings| {
        let ray = Ray::new([0.0, 9.0, 0.0], Vec3::NEG_Y, 20.0);
        surroundings.with(walker, |own| own.collision.cast(&ray, own.time))
    };
    let hit = app.world_mut().run_system_once(cast_down).unwrap().unwrap();
    assert_eq!(app.gravity_world().surface_entity(hit.surface), Some(deck));

    app.world_mut().despawn(deck);
    app.run_updates(90);
    assert_at(feet(&app, walker), [0.0, 0.0, -4.7], 0.01);
}

/// Makes gravity point along X, from the press of a button on.
struct Sideways;

impl Move for Sideways {
    type State = ();

    fn role(&self) -> MoveRole {
        MoveRole::Gravity
    }

    fn button(&self) -> Option<Button> {
        Some(Button::Custom1)
    }

    fn start(&self, (): &mut (), _: &mut MoveContext<'_, '_>) -> Result<(), Reason> {
        Ok(())
    }

    fn gravity(&self, (): &(), _: glam::Vec3, _: f64, _: &Surroundings<'_>) -> Option<glam::Vec3> {
        Some(glam::Vec3::X * 4.0)
    }
}

#[test]
fn only_an_actor_that_has_a_move_can_use_it() {
    for controller in ON_FOOT {
        let mut app = new_app();
        let mut actor = Actor::new(controller);
        actor.input = Input::default().press(Button::Custom1);
        let moves = OwnMoves(MoveSet::default().with(Sideways).unwrap());
        let able = app.spawn((actor.clone(), moves));
        let unable = app.spawn((actor, Transform::from_xyz(0.0, 0.0, 9.0)));
        app.run_updates(60);
        assert_at(
            character(&app, able).velocity.to_bevy(),
            [4.0, 0.0, 0.0],
            0.1,
        );
        assert_at(feet(&app, unable), [0.0, 0.0, 9.0], 1e-3);
    }
}
