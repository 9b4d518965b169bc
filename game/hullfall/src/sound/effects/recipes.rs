//! The layers of every sound effect.

use super::Sound;
use super::layer::Layer;
use super::layer::Timbre::{Crackle, Creak, Hiss, Metal, Noise, Saw, Sine, Square};

// The notes of the sounds that follow the music's key, in hertz. Every scale of the music has A and E,
// and none of these sounds has a third, so they fit major and minor alike.
const A3: f32 = 220.0;
const E4: f32 = 329.63;
const A4: f32 = 440.0;
const E5: f32 = 659.26;
const A5: f32 = 880.0;
const E6: f32 = 1318.51;
const A6: f32 = 1760.0;
/// The tritone below A3, which fits no key, and so means trouble.
const E_FLAT_3: f32 = 155.56;

#[rustfmt::skip]
pub(super) fn layers(sound: Sound) -> Vec<Layer> {
    match sound {
        Sound::Carbine => vec![
            Noise.sweep(9000.0, 900.0).duration(0.12).gain(0.42),
            Saw.sweep(620.0, 110.0).duration(0.09).gain(0.2),
            Sine.sweep(170.0, 60.0).duration(0.1).gain(0.3),
            Metal.steady(1150.0).duration(0.05).gain(0.05).delay(0.035),
        ],
        Sound::Lobber => vec![
            Sine.sweep(260.0, 70.0).duration(0.2).gain(0.6).attack(0.03),
            Noise.sweep(1800.0, 300.0).duration(0.15).gain(0.4),
        ],
        Sound::Scattergun => vec![
            Noise.sweep(8000.0, 300.0).duration(0.4).gain(0.6),
            Sine.sweep(140.0, 45.0).duration(0.25).gain(0.45),
            Hiss.sweep(1500.0, 3000.0).duration(0.07).gain(0.25).delay(0.36).attack(0.6),
            Metal.steady(820.0).duration(0.08).gain(0.12).delay(0.44),
        ],
        Sound::Lance => vec![
            Saw.sweep(2400.0, 90.0).duration(0.6).gain(0.3),
            Sine.sweep(90.0, 40.0).duration(0.5).gain(0.45),
            Noise.sweep(9000.0, 1500.0).duration(0.3).gain(0.25),
            Crackle.sweep(160.0, 30.0).duration(0.7).gain(0.15),
        ],
        Sound::Swing => vec![Hiss.sweep(400.0, 2400.0).duration(0.2).gain(0.5).attack(0.5)],
        Sound::Reload => vec![
            Noise.steady(4500.0).duration(0.04).gain(0.3),
            Metal.steady(640.0).duration(0.09).gain(0.18).delay(0.14),
        ],
        Sound::Hit => vec![Sine.sweep(1900.0, 1500.0).duration(0.05).gain(0.25)],
        Sound::Kill => vec![
            Sine.steady(1320.0).duration(0.1).gain(0.22),
            Sine.steady(1980.0).duration(0.2).gain(0.22).delay(0.05),
        ],
        Sound::Shielded => vec![Metal.sweep(420.0, 400.0).duration(0.14).gain(0.22)],
        Sound::Hurt => vec![
            Sine.sweep(170.0, 55.0).duration(0.22).gain(0.6),
            Noise.sweep(2800.0, 400.0).duration(0.12).gain(0.4),
        ],
        Sound::Step => vec![
            Noise.sweep(1200.0, 300.0).duration(0.07).gain(0.3).attack(0.1),
            Hiss.steady(2600.0).duration(0.05).gain(0.06).delay(0.03).attack(0.3),
        ],
        Sound::Land => vec![
            Noise.sweep(1400.0, 150.0).duration(0.2).gain(0.45),
            Sine.sweep(110.0, 50.0).duration(0.15).gain(0.35),
        ],
        Sound::HardLanding => vec![
            Noise.sweep(3500.0, 90.0).duration(0.55).gain(0.5),
            Sine.sweep(120.0, 34.0).duration(0.5).gain(0.5),
            Metal.steady(147.0).duration(0.8).gain(0.16),
            Crackle.sweep(70.0, 12.0).duration(0.7).gain(0.14).delay(0.1),
        ],
        Sound::Shift => vec![
            Sine.sweep(80.0, 42.0).duration(0.3).gain(0.3).attack(0.05),
            Sine.sweep(110.0, 440.0).duration(0.34).gain(0.28).attack(0.25),
            Sine.sweep(166.0, 663.0).duration(0.34).gain(0.13).attack(0.25),
            Hiss.sweep(400.0, 4500.0).duration(0.4).gain(0.25).attack(0.4),
        ],
        Sound::Refused => Square.note().duration(0.1).gain(0.1).arpeggio(&[196.0, 147.0], 0.08),
        Sound::Splash => vec![
            Noise.sweep(6500.0, 500.0).duration(0.55).gain(0.4).attack(0.06),
            Sine.sweep(190.0, 520.0).duration(0.12).gain(0.2).delay(0.05),
        ],
        Sound::Stroke => vec![Noise.sweep(700.0, 2200.0).duration(0.35).gain(0.14).attack(0.45)],
        Sound::Grind => vec![
            Noise.steady(6500.0).duration(0.28).gain(0.12).attack(0.3),
            Saw.sweep(930.0, 880.0).duration(0.28).gain(0.04).attack(0.3),
        ],
        Sound::Bounce => vec![Sine.sweep(120.0, 420.0).duration(0.28).gain(0.45).attack(0.08)],
        Sound::Spotted => Square.note().duration(0.12).gain(0.2).arpeggio(&[740.0, 1047.0], 0.07),
        Sound::Charge => vec![Saw.sweep(300.0, 1500.0).duration(0.75).gain(0.36).attack(0.85)],
        Sound::Screech => vec![
            Saw.sweep(1500.0, 2500.0).duration(0.5).gain(0.3).attack(0.5),
            Saw.sweep(1590.0, 2380.0).duration(0.5).gain(0.3).attack(0.5),
            Noise.steady(6000.0).duration(0.5).gain(0.1).attack(0.5),
        ],
        Sound::Roar => vec![
            Saw.sweep(48.0, 130.0).duration(1.4).gain(0.36).attack(0.8),
            Saw.sweep(73.0, 192.0).duration(1.4).gain(0.27).attack(0.8),
            Hiss.sweep(500.0, 2200.0).duration(1.4).gain(0.25).attack(0.8),
        ],
        Sound::Bolt => vec![Square.sweep(1300.0, 240.0).duration(0.16).gain(0.2)],
        Sound::Blast => vec![
            Noise.sweep(4500.0, 70.0).duration(1.1).gain(0.6),
            Sine.sweep(95.0, 30.0).duration(0.6).gain(0.45),
            Crackle.sweep(90.0, 10.0).duration(1.1).gain(0.14).delay(0.15),
        ],
        Sound::Wreck => vec![
            Noise.sweep(1800.0, 150.0).duration(0.22).gain(0.4),
            Metal.sweep(310.0, 290.0).duration(0.4).gain(0.2),
            Saw.sweep(700.0, 60.0).duration(0.45).gain(0.1),
            Crackle.sweep(80.0, 20.0).duration(0.5).gain(0.2),
        ],
        Sound::Coin => Sine.note().duration(0.22).gain(0.17).arpeggio(&[A5, E6, A6], 0.05),
        Sound::Good => Sine.note().duration(0.45).gain(0.2).arpeggio(&[A4, E5, A5], 0.09),
        Sound::Fanfare => Saw.note().duration(1.1).gain(0.12).arpeggio(&[A3, E4, A4, E5, A5], 0.12),
        Sound::Bad => Saw.note().duration(0.7).gain(0.18).arpeggio(&[E4, A3, E_FLAT_3], 0.2),
        Sound::Siren => vec![
            Saw.sweep(480.0, 860.0).duration(0.95).gain(0.25).attack(0.7),
            Sine.sweep(960.0, 1720.0).duration(0.95).gain(0.1).attack(0.7),
        ],
        Sound::Gate => vec![
            Noise.steady(180.0).duration(1.4).gain(0.5).attack(0.4),
            Saw.sweep(41.0, 39.0).duration(1.4).gain(0.25).attack(0.4),
            Creak(190.0).steady(24.0).duration(1.4).gain(0.1).attack(0.4),
        ],
        Sound::Tick => vec![Sine.sweep(1100.0, 900.0).duration(0.04).gain(0.2)],
        Sound::Heartbeat => vec![
            Sine.sweep(85.0, 45.0).duration(0.2).gain(0.5).attack(0.08),
            Sine.sweep(100.0, 55.0).duration(0.16).gain(0.3).attack(0.08).delay(0.26),
        ],
        Sound::Groan => vec![
            Creak(120.0).sweep(16.0, 42.0).duration(3.6).gain(0.2).attack(0.45),
            Creak(310.0).sweep(70.0, 45.0).duration(2.2).gain(0.09).attack(0.4).delay(1.0),
        ],
        Sound::Clank => vec![
            Metal.steady(180.0).duration(1.5).gain(0.28),
            Noise.sweep(2500.0, 200.0).duration(0.12).gain(0.16),
            Metal.steady(247.0).duration(0.8).gain(0.12).delay(0.37),
        ],
        Sound::Sparks => vec![
            Crackle.sweep(110.0, 15.0).duration(1.0).gain(0.25),
            Saw.steady(100.0).duration(0.25).gain(0.04).attack(0.2),
        ],
        Sound::Steam => vec![Hiss.sweep(4200.0, 2400.0).duration(2.2).gain(0.16).attack(0.06)],
        Sound::Drip => vec![
            Sine.sweep(900.0, 2100.0).duration(0.05).gain(0.24),
            Sine.sweep(1150.0, 2400.0).duration(0.04).gain(0.13).delay(0.55),
        ],
        Sound::IceCrack => vec![
            Crackle.sweep(200.0, 20.0).duration(0.4).gain(0.25),
            Sine.sweep(2600.0, 160.0).duration(0.5).gain(0.06),
            Noise.sweep(500.0, 70.0).duration(1.4).gain(0.3),
        ],
    }
}
