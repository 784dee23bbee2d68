/** BoringSSL's native libraries. TLS uses them if this module is in the module graph. */
module org.writablerpc.boringssl {}
