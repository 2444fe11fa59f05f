use ecs_core::prelude::*;

struct Hit(u32);

#[system]
fn hurt(mut hits: EventReader<Hit>) {
    for hit in hits.read() {
        println!("{}", hit.0);
    }
}

fn main() {}
