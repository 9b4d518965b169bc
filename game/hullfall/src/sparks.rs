//! Brief effects: dust, and bursts of sparks.

use anydown::motion::Event;
use bevy::light::NotShadowCaster;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::News;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::session::Session;
use crate::sky::any_direction;
use crate::{Phase, palette};

pub(crate) fn plugin(app: &mut App) {
    app.add_systems(Startup, spawn).add_systems(Update, (burst, drift).in_set(Phase::Draw));
}

#[derive(Resource)]
struct Kit {
    ball: Handle<Mesh>,
    random: Pcg32,
    /// One for each colour that has been used.
    materials: Vec<(Color, Handle<StandardMaterial>)>,
}

#[derive(Component)]
struct Spark {
    /// That of whatever it came from, which it keeps, and its own, which it loses.
    carried: Vec3,
    velocity: Vec3,
    size: f32,
    /// Seconds left.
    life: f32,
}

struct Burst {
    at: Vec3,
    color: Color,
    count: u32,
    speed: f32,
    size: f32,
    /// Spreads along the ground that has this normal, instead of every way.
    ground: Option<Vec3>,
}

fn spawn(mut commands: Commands, mut meshes: ResMut<Assets<Mesh>>) {
    let ball = meshes.add(Sphere::new(1.0).mesh().uv(10, 6));
    commands.insert_resource(Kit { ball, random: Pcg32::seed_from_u64(1), materials: Vec::new() });
}

fn bursts(session: &Session) -> impl Iterator<Item = Burst> {
    let character = session.character();
    let (feet, up) = (character.position.to_bevy(), character.up.to_bevy());
    let dust = move |count: u32, speed: f32| Burst {
        at: feet + up * 0.1,
        color: palette::DIM,
        count,
        speed,
        size: 0.11,
        ground: Some(up),
    };
    let sparks =
        |at: Vec3, color: Color| Burst { at, color, count: 16, speed: 6.0, size: 0.06, ground: None };
    let of_event = move |event: &Event| match *event {
        Event::Jumped => Some(dust(6, 2.0)),
        Event::Landed { speed, .. } if speed > 3.0 => Some(dust(12, (speed * 0.4).min(7.0))),
        Event::HardLanding { .. } | Event::Struck { .. } => Some(sparks(feet + up * 0.4, palette::DANGER)),
        Event::Rolled { .. } => Some(sparks(feet + up * 0.4, palette::MINT)),
        Event::PowerUsed { power, .. } => Some(sparks(feet + up, palette::of_power(Some(power)))),
        _ => None,
    };
    let marker =
        |index: usize| Some(session.level().scene.markers.get(index)?.position(session.time()).to_bevy());
    let of_news = move |news: &News| match *news {
        News::Collected { marker: index } => Some(sparks(marker(index)?, palette::GOLD)),
        News::Checkpoint { marker: index, .. } => Some(sparks(marker(index)? + up * 1.8, palette::MINT)),
        News::Shot { end, player, .. } => Some(sparks(end.to_bevy(), palette::of_player(player))),
        News::Respawned { .. } | News::Pinged { .. } => None,
    };
    session.events.iter().filter_map(of_event).chain(session.news.iter().filter_map(of_news))
}

fn burst(
    session: Res<Session>,
    mut kit: ResMut<Kit>,
    mut materials: ResMut<Assets<StandardMaterial>>,
    mut commands: Commands,
) {
    let carried = session.character().ground_velocity.to_bevy();
    for Burst { at, color, count, speed, size, ground } in bursts(&session) {
        let known =
            kit.materials.iter().find(|(known, _)| *known == color).map(|(_, material)| material.clone());
        let material = known.unwrap_or_else(|| {
            let material = materials.add(palette::shining(color, if ground.is_some() { 1.3 } else { 4.0 }));
            kit.materials.push((color, material.clone()));
            material
        });
        for _ in 0..count {
            let way = any_direction(&mut kit.random);
            let way =
                ground.map_or(way, |normal| way.reject_from(normal).normalize_or_zero() + normal * 0.25);
            let velocity = way * speed * kit.random.random_range(0.6..1.0);
            let spark = Spark { carried, velocity, size, life: kit.random.random_range(0.3..0.55) };
            let transform = Transform::from_translation(at).with_scale(Vec3::splat(size));
            commands.spawn((
                spark,
                transform,
                Mesh3d(kit.ball.clone()),
                MeshMaterial3d(material.clone()),
                NotShadowCaster,
            ));
        }
    }
}

fn drift(
    session: Res<Session>,
    mut sparks: Query<(Entity, &mut Spark, &mut Transform)>,
    mut commands: Commands,
) {
    for (entity, mut spark, mut transform) in &mut sparks {
        spark.life -= session.dt;
        spark.velocity *= (-4.0 * session.dt).exp();
        transform.translation += (spark.carried + spark.velocity) * session.dt;
        transform.scale = Vec3::splat(spark.size * (spark.life * 4.0).clamp(0.01, 1.0));
        if spark.life <= 0.0 {
            commands.entity(entity).despawn();
        }
    }
}
