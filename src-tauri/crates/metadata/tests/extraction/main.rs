//! Tests of extraction through the public interface. The documents are invented and model-labelled.

mod formats;
mod layouts;
mod robustness;
mod support;
