//! The brief lights of shots, shifts and explosions. Only the few that matter most to the view are lit.

use bevy::prelude::*;

use super::burst::Origin;
use crate::camera::View;
use crate::session::Session;
use crate::world::{Submit, visibility_of};

const LIGHT_COUNT: usize = 4;
/// The illuminance at which a light's range ends, in lux.
const CUTOFF_LUX: f32 = 400.0;

pub(super) fn plugin(app: &mut App) {
    app.init_resource::<Lights>()
        .add_systems(Startup, spawn)
        .add_systems(Update, update.in_set(Submit));
}

#[derive(Component)]
struct FlashLight;

struct Flash {
    position: Vec3,
    velocity: Vec3,
    color: Color,
    peak_lumens: f32,
    /// The seconds since the flash began.
    age: f32,
    lifetime: f32,
}

impl Flash {
    fn lumens(&self) -> f32 {
        self.peak_lumens * (1.0 - self.age / self.lifetime).powi(2)
    }
}

#[derive(Resource, Default)]
pub(super) struct Lights(Vec<Flash>);

impl Lights {
    pub(super) fn flash(&mut self, origin: &Origin, color: Color, lumens: f32, seconds: f32) {
        self.0.push(Flash {
            position: origin.position,
            velocity: origin.velocity,
            color,
            peak_lumens: lumens,
            age: 0.0,
            lifetime: seconds,
        });
    }
}

fn spawn(mut commands: Commands) {
    for _ in 0..LIGHT_COUNT {
        commands.spawn((FlashLight, PointLight::default(), Visibility::Hidden));
    }
}

fn update(
    session: Res<Session>,
    view: Res<View>,
    mut flashes: ResMut<Lights>,
    mut lights: Query<(&mut PointLight, &mut Transform, &mut Visibility), With<FlashLight>>,
) {
    let dimness = |flash: &Flash| flash.position.distance_squared(view.position()) / flash.lumens();
    flashes.0.sort_by(|a, b| dimness(a).total_cmp(&dimness(b)));
    for (index, (mut light, mut transform, mut visibility)) in lights.iter_mut().enumerate() {
        visibility.set_if_neq(visibility_of(index < flashes.0.len()));
        if let Some(flash) = flashes.0.get(index) {
            transform.translation = flash.position;
            light.color = flash.color;
            light.intensity = flash.lumens();
            light.range = (flash.peak_lumens / (4.0 * std::f32::consts::PI * CUTOFF_LUX)).sqrt();
        }
    }
    for flash in &mut flashes.0 {
        flash.age += session.dt();
        flash.position += flash.velocity * session.dt();
    }
    flashes.0.retain(|flash| flash.age < flash.lifetime);
}
