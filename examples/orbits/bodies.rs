//! The components, and the solar system at the start.

use std::f64::consts::PI;

use ecs_core::prelude::*;

#[derive(Component)]
pub struct Name(pub &'static str);

/// In astronomical units.
#[derive(Component)]
pub struct Position(pub [f64; 3]);

/// In astronomical units a year.
#[derive(Component)]
#[required(Position)]
pub struct Velocity(pub [f64; 3]);

/// The sum of the pulls on a body in this step.
#[derive(Component, Default)]
pub struct Acceleration(pub [f64; 3]);

/// In the unit that makes the gravitational constant 1.
#[derive(Component)]
#[required(Velocity, Acceleration = default)]
pub struct Mass(pub f64);

const SOLAR_MASS: f64 = 4.0 * PI * PI;
const DAYS_A_YEAR: f64 = 365.24;

/// Name, position in AU, velocity in AU a day, and mass in suns. These are the initial conditions of
/// the n-body problem of the Computer Language Benchmarks Game.
const BODIES: [(&str, [f64; 3], [f64; 3], f64); 5] = [
    ("Sun", [0.0, 0.0, 0.0], [0.0, 0.0, 0.0], 1.0),
    (
        "Jupiter",
        [4.841431442464721, -1.1603200440274284, -0.10362204447112311],
        [0.001660076642744037, 0.007699011184197404, -6.90460016972063e-05],
        0.0009547919384243266,
    ),
    (
        "Saturn",
        [8.34336671824458, 4.124798564124305, -0.4035234171143214],
        [-0.002767425107268624, 0.004998528012349172, 2.3041729757376393e-05],
        0.0002858859806661308,
    ),
    (
        "Uranus",
        [12.894369562139131, -15.111151401698631, -0.22330757889265573],
        [0.002964601375647616, 0.0023784717395948095, -2.9658956854023756e-05],
        4.366244043351563e-05,
    ),
    (
        "Neptune",
        [15.379697114850917, -25.919314609987964, 0.17925877295037118],
        [0.0026806777249038932, 0.001628241700382423, -9.515922545197159e-05],
        5.1513890204661145e-05,
    ),
];

pub fn spawn(world: &mut World) {
    let bodies = world.spawn_batch(BODIES.map(|(name, position, velocity, mass)| {
        (Name(name), Position(position), Velocity(velocity.map(|speed| speed * DAYS_A_YEAR)), Mass(mass * SOLAR_MASS))
    }));

    // The Sun takes up the planets' momentum, so that the system as a whole stays put.
    let moving = world.query::<(&Velocity, &Mass)>();
    let momentum = [0, 1, 2].map(|axis| moving.iter().map(|(velocity, mass)| velocity.0[axis] * mass.0).sum::<f64>());
    let sun = bodies.get(0).expect("the Sun is first");
    world.get_mut::<Velocity>(sun).expect("it was just spawned").0 = momentum.map(|total| -total / SOLAR_MASS);
}
