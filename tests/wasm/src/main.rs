//! Prints natively what `run.mjs` prints under Node.

fn main() -> Result<(), ecs_core::Error> {
    for seed in 1..=3 {
        println!("seed {seed}: {:016x}", pond::simulate(seed)?);
    }
    Ok(())
}
