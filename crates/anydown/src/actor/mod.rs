//! Actors: characters with their controllers, among one another and among rigid bodies.
