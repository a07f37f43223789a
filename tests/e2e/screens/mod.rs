//! Every screen that a person or an agent reads, held whole.
