//! A warning, made an error here: this call runs nothing.

#![deny(warnings)]

async fn save() {}

fn main() {
    save();
}
