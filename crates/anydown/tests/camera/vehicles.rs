//! The chase camera.

use anydown::Pose;
use anydown::glam::{Vec2, Vec3};
use anydown::motion::{Button, CameraSettings, Input};
use anydown::vehicle::{Hull, Vehicle, VehicleSettings, VehicleState};

use crate::stage::{FLAT, STILL, Stage, stages};
use crate::support::{assert_about, assert_near, degrees};

/// A vehicle that is driven alone, with the stage's rig behind it.
struct Drive {
    stage: Stage,
    vehicle: Vehicle,
    state: VehicleState,
    time: f64,
}

impl Drive {
    /// Returns a drive at each rate. The walker has stood 3 m beside the vehicle.
    fn all(text: &str) -> impl Iterator<Item = Self> {
        let unturned = stages(text, [3.0, 0.0, 0.0], CameraSettings::default()).take(3);
        unturned.map(|mut stage| {
            stage.run(0.1, STILL);
            let vehicle = stage.level.scene.vehicles[0].clone();
            let settings = vehicle.camera_settings(stage.rig.settings());
            stage.rig.set_settings(settings).unwrap();
            let state = vehicle.start(0.0);
            Self {
                stage,
                vehicle,
                state,
                time: 0.0,
            }
        })
    }

    fn step(&mut self, input: Input) -> Pose {
        let Stage {
            level, rig, rate, ..
        } = &mut self.stage;
        let dt = f64::from(*rate).recip();
        let frame = self.vehicle.frame();
        {
            let collision = level.outside(frame);
            let mut surroundings = level.surroundings(self.time, dt);
            surroundings.collision = &collision;
            let controls = self.vehicle.controls(&input);
            self.vehicle
                .step(&mut self.state, Some(&controls), &surroundings);
        }
        level
            .move_frame(frame, self.state.moving(), self.time..self.time + dt)
            .unwrap();
        self.time += dt;
        rig.follow_vehicle(&self.vehicle, &self.state, level, self.time, dt)
    }
}

#[test]
fn the_camera_glides_over_to_a_car_and_swings_in_behind_it() {
    let car = "[[vehicle]]\nname = 'car'\nkind = 'car'\nposition = [0, 0.9, 0]\nshape = { type = 'box', size = [1.8, 0.6, 3.6] }\n";
    for mut drive in Drive::all(&[FLAT, car].concat()) {
        let mut offset = Vec3::new(3.0, 0.6, 6.0);
        while drive.time < 5.0 {
            let turn = if drive.time < 2.0 { 1.0 } else { 0.0 };
            let camera = drive.step(Input::default().moving(Vec2::new(turn, 1.0)));
            let new_offset = camera.position - drive.state.pose.position;
            assert!(
                new_offset.distance(offset) * drive.stage.rate < 30.0,
                "at {}",
                drive.time
            );
            offset = new_offset;
        }
        assert!(degrees(drive.state.velocity, Vec3::NEG_Z) > 45.0);
        assert!(degrees(drive.stage.rig.heading(), drive.state.velocity) < 1.0);
        assert_about(degrees(drive.stage.rig.aim(), Vec3::Y), 100.0, 0.1);
    }
}

#[test]
fn the_view_of_a_vehicle_does_not_depend_on_where_its_model_has_its_origin() {
    let distance = |center: [f32; 3]| {
        let settings = VehicleSettings::ship(Hull::cuboid(center, [2.0, 2.0, 8.0]).unwrap());
        let ship = Vehicle::new("ship", Pose::IDENTITY, settings).unwrap();
        ship.camera_settings(CameraSettings::default()).distance
    };
    assert_about(distance([0.0, 1.0, -4.0]), distance([0.0; 3]), 1e-3);
}

#[test]
fn mounting_brings_the_view_behind_a_parked_ship_and_it_stays_there_on_a_turntable() {
    let tables = "
        [[solid]]\nshape = { type = 'cylinder', radius = 2.2, height = 0.2 }\nmotion.spin = [0, 10, 0]
        [[vehicle]]\nname = 'ship'\nkind = 'ship'\nposition = [0, 0.6, 0]\nshape = { type = 'box', size = [2, 1, 3] }\n";
    for mut drive in Drive::all(&[FLAT, tables].concat()) {
        drive.stage.rig.look(120.0, -30.0);
        while drive.time < 4.0 {
            drive.step(Input::default().aiming(drive.stage.rig.aim()));
        }
        let nose = drive.state.pose.rotation * Vec3::NEG_Z;
        assert!(degrees(nose, Vec3::NEG_Z) > 30.0);
        assert!(degrees(drive.stage.rig.aim(), nose) < 2.0);
    }
}

#[test]
fn a_ship_comes_round_to_the_aim_without_dragging_it_and_can_loop() {
    let ship =
        "[[vehicle]]\nname = 'ship'\nkind = 'ship'\nshape = { type = 'box', size = [2, 2, 8] }
        [[camera_zone]]\nparent = 'ship'\nshape = { type = 'sphere', radius = 5 }\ndistance = 1\n";
    for mut drive in Drive::all(ship) {
        let fly = |drive: &mut Drive, seconds: f64, pitch_rate: f32| {
            let end = drive.time + seconds - 1e-6;
            let mut camera = Pose::IDENTITY;
            while drive.time < end {
                drive.stage.rig.look(0.0, pitch_rate / drive.stage.rate);
                camera = drive.step(Input::default().aiming(drive.stage.rig.aim()));
            }
            camera
        };
        fly(&mut drive, 0.1, 0.0);
        fly(&mut drive, 4.0, 45.0);
        let camera = fly(&mut drive, 3.0, 0.0);
        assert_near(drive.stage.rig.aim(), Vec3::Z, 0.01);
        assert_near(drive.state.pose.rotation * Vec3::NEG_Z, Vec3::Z, 0.02);
        assert_near(camera.rotation * Vec3::Y, Vec3::NEG_Y, 0.02);
        let behind = drive.state.pose.to_local(camera.position).z;
        assert!(
            behind > 10.0,
            "the ship's own hull or zone holds it at {behind} m"
        );
    }
}

#[test]
fn the_view_stays_behind_a_ship_that_is_looped_by_the_stick() {
    let ship =
        "[[vehicle]]\nname = 'ship'\nkind = 'ship'\nshape = { type = 'box', size = [2, 2, 8] }\n";
    let pull_up = Input::default().hold(Button::Rotate).moving([0.0, -1.0]);
    for mut drive in Drive::all(ship) {
        // At 90° a second, this is half a loop.
        for (end, input) in [
            (0.1, Input::default()),
            (2.225, pull_up),
            (4.0, Input::default()),
        ] {
            while drive.time < end {
                let camera = drive.step(input.aiming(drive.stage.rig.aim()));
                for axis in [Vec3::Y, Vec3::NEG_Z] {
                    let lag = degrees(camera.rotation * axis, drive.state.pose.rotation * axis);
                    assert!(lag < 15.0, "{lag}° at {}", drive.time);
                }
            }
        }
        assert!(degrees(drive.state.pose.rotation * Vec3::NEG_Z, Vec3::Z) < 10.0);
    }
}
