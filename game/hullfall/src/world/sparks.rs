//! Brief effects: dust, and bursts of sparks.

use anydown::motion::Event;
use bevy::prelude::*;
use bevy_anydown::ToBevy;
use hullfall_sim::News;
use rand::{RngExt, SeedableRng};
use rand_pcg::Pcg32;

use crate::glow::{Glow, bright};
use crate::session::Session;
use crate::sky::any_direction;
use crate::{Phase, palette};

const MOST: usize = 600;

pub(crate) fn plugin(app: &mut App) {
    app.insert_resource(Sparks {
        random: Pcg32::seed_from_u64(1),
        all: Vec::new(),
    })
    .add_systems(Update, (notice, drift).chain().in_set(Phase::Draw));
}

#[derive(Resource)]
pub(crate) struct Sparks {
    random: Pcg32,
    all: Vec<Spark>,
}

struct Spark {
    position: Vec3,
    /// That of whatever it came from, which it keeps, and its own, which it loses.
    carried: Vec3,
    velocity: Vec3,
    color: Color,
    is_dust: bool,
    /// Seconds left.
    life: f32,
}

pub(crate) struct Burst {
    pub(crate) at: Vec3,
    pub(crate) color: Color,
    pub(crate) count: u32,
    pub(crate) speed: f32,
    pub(crate) carried: Vec3,
    /// It is dust, and spreads along the ground that has this normal.
    pub(crate) ground: Option<Vec3>,
}

impl Burst {
    pub(crate) fn new(at: Vec3, color: Color) -> Self {
        Self {
            at,
            color,
            count: 16,
            speed: 6.0,
            carried: Vec3::ZERO,
            ground: None,
        }
    }
}

impl Sparks {
    pub(crate) fn burst(
        &mut self,
        Burst {
            at,
            color,
            count,
            speed,
            carried,
            ground,
        }: Burst,
    ) {
        for _ in (0..count).take(MOST.saturating_sub(self.all.len())) {
            let way = any_direction(&mut self.random);
            let way = ground.map_or(way, |normal| {
                way.reject_from(normal).normalize_or_zero() + normal * 0.25
            });
            let (velocity, life) = (
                way * speed * self.random.random_range(0.6..1.0),
                self.random.random_range(0.3..0.55),
            );
            self.all.push(Spark {
                position: at + velocity * 0.02,
                carried,
                velocity,
                color,
                is_dust: ground.is_some(),
                life,
            });
        }
    }
}

fn notice(session: Res<Session>, mut sparks: ResMut<Sparks>, mut since_shift: Local<f32>) {
    let character = session.character();
    let (feet, up, carried) = (
        character.position.to_bevy(),
        character.up.to_bevy(),
        character.ground_velocity.to_bevy(),
    );
    let dust = |count: u32, speed: f32| Burst {
        count,
        speed,
        carried,
        ground: Some(up),
        ..Burst::new(feet + up * 0.1, palette::DIM)
    };
    let own = |color: Color| Burst {
        carried: character.velocity.to_bevy(),
        ..Burst::new(feet + up * 0.6, color)
    };
    *since_shift += session.dt;
    let of_event = |event: &Event| match *event {
        Event::Jumped => Some(dust(6, 2.0)),
        Event::Landed { speed, .. } if speed > 3.0 => Some(dust(12, (speed * 0.4).min(7.0))),
        Event::HardLanding { .. } | Event::Struck { .. } => Some(own(palette::DANGER)),
        Event::Rolled { .. } => Some(own(palette::MINT)),
        Event::PowerUsed { power, .. } if *since_shift > 0.4 => {
            *since_shift = 0.0;
            Some(own(palette::of_power(Some(power))))
        }
        _ => None,
    };
    let marker = |index: usize| {
        Some(
            session
                .level()
                .scene
                .markers
                .get(index)?
                .position(session.time())
                .to_bevy(),
        )
    };
    let of_news = |news: &News| match *news {
        News::Collected { marker: index } => Some(Burst::new(marker(index)?, palette::GOLD)),
        News::Checkpoint { marker: index, .. } => {
            Some(Burst::new(marker(index)? + up * 1.8, palette::MINT))
        }
        _ => None,
    };
    session
        .events
        .iter()
        .filter_map(of_event)
        .chain(session.news.iter().filter_map(of_news))
        .for_each(|burst| sparks.burst(burst));
}

fn drift(session: Res<Session>, mut sparks: ResMut<Sparks>, mut glow: ResMut<Glow>) {
    sparks.all.retain_mut(|spark| {
        let fade = (spark.life * 4.0).min(1.0);
        match spark.is_dust {
            true => glow.spot(spark.position, 0.2 * fade, bright(spark.color, 1.2, 0.8)),
            false => {
                let tail = spark.position
                    - spark.velocity * 0.05
                    - spark.velocity.normalize_or_zero() * 0.06;
                glow.streak(
                    spark.position,
                    tail,
                    0.04 * fade,
                    bright(spark.color, 4.0, fade),
                );
            }
        }
        spark.life -= session.dt;
        spark.velocity *= (-4.0 * session.dt).exp();
        spark.position += (spark.carried + spark.velocity) * session.dt;
        spark.life > 0.0
    });
}
