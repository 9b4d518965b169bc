//! Navigation over the level that the plugin gathers, and its gizmo.

use bevy::prelude::*;
use bevy_anydown::anydown::nav::{Agent, AgentId, Move, Navigation, Request, Route};
use bevy_anydown::anydown::scene::{NavArea, NavLink, NavLinkKind};
use bevy_anydown::anydown::{Level, Pose, Scene, Shape, Solid};
use bevy_anydown::*;

use crate::app::{TestApp, headless, headless_with};
use crate::spawn_level;

const DOWN: [f32; 3] = [0.0, -10.0, 0.0];

/// Returns a square slab whose top is at y = 0, and whose middle is at `x`.
fn slab(side: f32, x: f32) -> Solid {
    Solid::new(Shape::cuboid([side, 1.0, side])).placed(Pose::at([x, -0.5, 0.0]))
}

fn for_walker(level: &Level, time: f64) -> (Navigation, AgentId) {
    let mut navigation = Navigation::new(level, time).unwrap();
    let walker = navigation
        .add_agent(level, Agent::new([Move::Walk]), time)
        .unwrap();
    (navigation, walker)
}

fn route(app: &App, from: Vec3, to: Vec3) -> Option<Route> {
    let world = app.gravity_world();
    let (navigation, walker) = for_walker(world.level(), world.time());
    navigation.route(world.level(), &Request::new(walker, from, to))
}

#[test]
fn a_levels_teleporter_is_turned_and_scaled_with_its_root_and_names_its_entity() {
    let mut app = headless_with(AssetPlugin::default());
    let teleporter = NavLink::new([2.0, 0.0, 0.0], [28.0, 0.0, 0.0]).kind(NavLinkKind::Custom);
    let scene = Scene::default()
        .ambient(DOWN)
        .solid(slab(8.0, 0.0))
        .solid(slab(8.0, 30.0));
    let root = spawn_level(&mut app, scene.nav_link(teleporter.named("portal")));
    // A quarter turn about Z takes +X to +Y.
    *app.get_mut(root) = Transform::from_rotation(Quat::from_rotation_z(90_f32.to_radians()))
        .with_scale(Vec3::splat(2.0));
    app.run_updates(3);

    let found = route(&app, Vec3::ZERO, Vec3::Y * 60.0).unwrap();
    let step = found
        .steps
        .iter()
        .find(|step| step.kind == Move::Custom)
        .unwrap();
    assert!(
        step.position.to_bevy().distance(Vec3::Y * 56.0) < 0.05,
        "{step:?}"
    );
    let entity = app.gravity_world().link_entity(step.link.unwrap()).unwrap();
    assert_eq!(app.get::<Name>(entity).as_str(), "portal");

    let revision = app.gravity_world().revision();
    app.world_mut().despawn(entity);
    app.run_updates(1);
    assert!(app.gravity_world().revision() > revision);
    assert_eq!(route(&app, Vec3::ZERO, Vec3::Y * 60.0), None);
}

#[test]
fn routes_go_round_a_levels_forbidden_area_wherever_its_entity_is() {
    let mut app = headless_with(AssetPlugin::default());
    let lava = NavArea::new("lava", Shape::cuboid([2.0, 2.0, 12.0])).cost(f32::INFINITY);
    spawn_level(
        &mut app,
        Scene::default()
            .ambient(DOWN)
            .solid(slab(40.0, 0.0))
            .nav_area(lava),
    );
    let length = |app: &App| route(app, Vec3::X * -9.0, Vec3::X * 9.0).unwrap().length;
    // The way round is 10 m to a corner, 2 m along the end and 10 m back.
    assert!((21.9..24.0).contains(&length(&app)), "{}", length(&app));

    let mut areas = app
        .world_mut()
        .query_filtered::<Entity, With<NavigationArea>>();
    let area = areas.single(app.world()).unwrap();
    app.get_mut::<Transform>(area).translation.z = 10.0;
    app.run_updates(3);
    assert!((length(&app) - 18.0).abs() < 0.01, "{}", length(&app));
}

#[test]
fn an_invalid_area_or_link_is_refused() {
    let mut app = headless();
    let area = app.spawn(NavigationArea(
        NavArea::new("road", Shape::sphere(1.0)).cost(0.5),
    ));
    let link = app.spawn(NavigationLink(NavLink::new(Vec3::ONE, Vec3::ONE)));
    app.run_updates(1);
    let world = app.gravity_world();
    assert!(world.refusal(area).is_some() && world.refusal(link).is_some());
    assert!(world.level().scene.nav_areas.is_empty() && world.level().scene.nav_links.is_empty());
}

#[cfg(feature = "gizmos")]
mod gizmo {
    use bevy_anydown::anydown::Placement;

    use super::*;

    /// Returns the ends of the single lines that are drawn in `color`.
    fn drawn(view: &NavigationView, lines: &mut NavigationLines, color: Color) -> Vec<Vec3> {
        let mut gizmos = GizmoAsset::new();
        gizmos.navigation(view, lines);
        let buffer = gizmos.buffer().buffer();
        let ends = buffer.list_positions.iter().zip(buffer.list_colors);
        let color = color.to_linear();
        ends.filter(|(_, own)| own.with_alpha(1.0) == color)
            .map(|(&end, _)| end)
            .collect()
    }

    fn middle(points: &[Vec3]) -> Vec3 {
        let min = points.iter().copied().reduce(Vec3::min).unwrap();
        let max = points.iter().copied().reduce(Vec3::max).unwrap();
        min.midpoint(max)
    }

    #[test]
    fn the_mesh_and_the_route_are_drawn_on_a_deck_as_it_moves() {
        let mut placement = Placement::from(Pose::at([0.0, -0.5, 0.0]));
        placement.motion.velocity = [20.0, 0.0, 0.0].into();
        let deck = slab(8.0, 0.0).placed(placement);
        let level = Level::new(Scene::default().ambient(DOWN).solid(deck)).unwrap();
        let (navigation, walker) = for_walker(&level, 0.0);
        let request = Request::new(walker, [0.0, 0.0, -2.0], [0.0, 0.0, 2.0]);
        let route = navigation.route(&level, &request).unwrap();
        let colors = NavigationColors::DEFAULT;
        let mut lines = NavigationLines::default();
        for time in [0.0, 0.3, 0.9, 5.0] {
            let deck = Vec3::X * 20.0 * time as f32;
            let view = NavigationView::new(&navigation, &level, walker, time)
                .mesh_around(deck, 30.0)
                .route(&route);
            for color in [colors.floor, (colors.of_move)(Move::Walk)] {
                let middle = middle(&drawn(&view, &mut lines, color));
                assert!(middle.distance(deck) < 0.3, "{middle} at {time} s");
            }
        }
    }

    #[test]
    fn areas_and_links_have_their_own_colours_and_an_update_shows_at_once() {
        let mud = NavArea::new("mud", Shape::cuboid([2.0; 3])).placed(Pose::at([0.0, 0.0, 5.0]));
        let teleporter = NavLink::new([-3.0, 0.0, 0.0], [-3.0, 0.0, 4.0]).kind(NavLinkKind::Custom);
        let scene = Scene::default().ambient(DOWN).solid(slab(20.0, 0.0));
        let mut level = Level::new(scene.nav_area(mud.cost(2.0)).nav_link(teleporter)).unwrap();
        let (mut navigation, walker) = for_walker(&level, 0.0);
        let colors = NavigationColors::DEFAULT;
        let mut lines = NavigationLines::default();
        let mut middle_of = |navigation: &Navigation, level: &Level, color| {
            let view =
                NavigationView::new(navigation, level, walker, 0.0).mesh_around(Vec3::ZERO, 50.0);
            middle(&drawn(&view, &mut lines, color))
        };
        let mud = middle_of(&navigation, &level, (colors.of_area)("mud"));
        assert!(mud.distance(Vec3::Z * 5.0) < 0.1, "{mud}");
        let link = middle_of(&navigation, &level, (colors.of_move)(Move::Custom));
        assert!(link.distance(Vec3::new(-3.0, 0.0, 2.0)) < 0.1, "{link}");

        // The floors now reach from x = −10 to x = 20.
        level.add_solid(slab(10.0, 15.0)).unwrap();
        navigation.update(&level, 0.0);
        let floor = middle_of(&navigation, &level, colors.floor);
        assert!(floor.distance(Vec3::X * 5.0) < 0.3, "{floor}");
    }
}
