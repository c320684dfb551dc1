//! Model downloads, from mock servers on the loopback interface.

use std::io::{BufRead, BufReader, Read, Write};
use std::net::TcpListener;

use crate::support::*;

#[test]
fn a_download_goes_through_a_socks_proxy() {
    let [proxy, server] = [(); 2].map(|()| TcpListener::bind("127.0.0.1:0").unwrap());
    let (proxy_address, server_address) = (proxy.local_addr().unwrap(), server.local_addr().unwrap());
    // Accepts one SOCKS 5 connection to an IPv4 address, and answers its HTTP request itself.
    let proxy_thread = std::thread::spawn(move || {
        let (mut stream, _) = proxy.accept().unwrap();
        let (mut greeting, mut request) = ([0; 2], [0; 10]);
        stream.read_exact(&mut greeting).unwrap();
        stream.read_exact(&mut vec![0; greeting[1].into()]).unwrap();
        stream.write_all(&[5, 0]).unwrap();
        stream.read_exact(&mut request).unwrap();
        stream.write_all(&[5, 0, 0, 1, 0, 0, 0, 0, 0, 0]).unwrap();
        BufReader::new(&stream).lines().find(|line| line.as_ref().unwrap().is_empty());
        stream.write_all(b"HTTP/1.1 451 Status\r\nContent-Length: 0\r\n\r\n").unwrap();
        u16::from_be_bytes([request[8], request[9]])
    });
    let env = TestEnvironment::new();
    env.write_file("a.txt", "A lighthouse.");
    let mut command = env.build_command(["extract", "a.txt"]);
    command.env("ALL_PROXY", format!("socks5://{proxy_address}")).env("NO_PROXY", "");
    command.env("HF_ENDPOINT", format!("http://{server_address}")).env("CATCHWORD_MODELS", &env.root);
    let stderr = String::from_utf8(command.output().unwrap().stderr).unwrap();
    assert!(stderr.contains("HTTP status 451"), "{stderr}");
    assert_eq!(proxy_thread.join().unwrap(), server_address.port());
}
