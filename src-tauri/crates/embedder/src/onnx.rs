//! The subset of the ONNX file format that is needed to read weights and to write a small graph. Field
//! numbers are those of `onnx.proto`.

use ort::value::TensorElementType;
use prost::Message;
use prost::bytes::Bytes;

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Model {
    #[prost(int64, tag = "1")]
    ir_version: i64,
    #[prost(message, required, tag = "7")]
    pub graph: Graph,
    #[prost(message, required, tag = "8")]
    operator_set: OperatorSet,
}

#[derive(Clone, PartialEq, Message)]
struct OperatorSet {
    #[prost(int64, tag = "2")]
    version: i64,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Graph {
    #[prost(message, repeated, tag = "1")]
    pub nodes: Vec<Node>,
    #[prost(message, repeated, tag = "5")]
    pub initializers: Vec<Initializer>,
    #[prost(message, repeated, tag = "11")]
    inputs: Vec<ValueInfo>,
    #[prost(message, repeated, tag = "12")]
    outputs: Vec<ValueInfo>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Node {
    #[prost(string, repeated, tag = "1")]
    pub inputs: Vec<String>,
    #[prost(string, repeated, tag = "2")]
    outputs: Vec<String>,
    #[prost(string, tag = "3")]
    pub name: String,
    #[prost(string, tag = "4")]
    pub operator: String,
    #[prost(message, repeated, tag = "5")]
    attributes: Vec<Attribute>,
}

#[derive(Clone, PartialEq, Message)]
pub(crate) struct Attribute {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(float, optional, tag = "2")]
    float: Option<f32>,
    #[prost(int64, repeated, tag = "8")]
    integers: Vec<i64>,
    #[prost(int32, tag = "20")]
    kind: i32,
}

/// A constant tensor. Exactly one of `floats`, `integers` and `bytes` holds its values.
#[derive(Clone, PartialEq, Message)]
pub(crate) struct Initializer {
    #[prost(int64, repeated, tag = "1")]
    shape: Vec<i64>,
    #[prost(int32, tag = "2")]
    element_type: i32,
    #[prost(string, tag = "8")]
    pub name: String,
    #[prost(float, repeated, tag = "4")]
    pub floats: Vec<f32>,
    #[prost(int32, repeated, tag = "5")]
    pub integers: Vec<i32>,
    #[prost(bytes = "bytes", tag = "9")]
    pub bytes: Bytes,
}

#[derive(Clone, PartialEq, Message)]
struct ValueInfo {
    #[prost(string, tag = "1")]
    name: String,
    #[prost(message, required, tag = "2")]
    kind: ValueType,
}

#[derive(Clone, PartialEq, Message)]
struct ValueType {
    #[prost(message, required, tag = "1")]
    tensor: TensorType,
}

#[derive(Clone, PartialEq, Message)]
struct TensorType {
    #[prost(int32, tag = "1")]
    element_type: i32,
}

impl Attribute {
    pub fn from_float(name: &str, value: f32) -> Self {
        Self { name: name.into(), float: Some(value), kind: 1, ..Self::default() }
    }

    pub fn from_integers(name: &str, values: &[i64]) -> Self {
        Self { name: name.into(), integers: values.into(), kind: 7, ..Self::default() }
    }
}

/// Each `add_` method returns the name of the value that it adds.
impl Graph {
    pub fn add_input(&mut self, name: &str, element_type: TensorElementType) -> String {
        self.inputs.push(make_value_info(name, element_type));
        name.into()
    }

    pub fn add_constant(&mut self, element_type: TensorElementType, shape: &[usize], bytes: Bytes) -> String {
        let name = format!("constant{}", self.initializers.len());
        let (shape, element_type) =
            (shape.iter().map(|&length| length as i64).collect(), get_type_code(element_type));
        self.initializers.push(Initializer {
            shape,
            element_type,
            name: name.clone(),
            bytes,
            ..Initializer::default()
        });
        name
    }

    pub fn add_node(&mut self, operator: &str, inputs: &[&str], attribute: Option<Attribute>) -> String {
        let name = format!("value{}", self.nodes.len());
        self.nodes.push(Node {
            inputs: inputs.iter().map(|&input| input.into()).collect(),
            outputs: vec![name.clone()],
            name: name.clone(),
            operator: operator.into(),
            attributes: attribute.into_iter().collect(),
        });
        name
    }

    /// Returns the bytes of an ONNX file whose only output is the value named `output`.
    pub fn serialize(mut self, output: &str, element_type: TensorElementType) -> Vec<u8> {
        self.outputs.push(make_value_info(output, element_type));
        Model { ir_version: 9, graph: self, operator_set: OperatorSet { version: 20 } }.encode_to_vec()
    }
}

fn make_value_info(name: &str, element_type: TensorElementType) -> ValueInfo {
    ValueInfo {
        name: name.into(),
        kind: ValueType { tensor: TensorType { element_type: get_type_code(element_type) } },
    }
}

fn get_type_code(element_type: TensorElementType) -> i32 {
    ort::sys::ONNXTensorElementDataType::from(element_type) as i32
}
