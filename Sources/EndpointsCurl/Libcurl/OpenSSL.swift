#if os(Linux)
  import Glibc

  /// The functions of the OpenSSL that libcurl has loaded, which this package does not link.
  struct OpenSSL {
    typealias Object = UnsafeMutableRawPointer?
    typealias Hook = @convention(c) (Object, Int32, Object, Int, Int32, Int, Int32, Object) -> Int

    static let loaded = OpenSSL()
    static var wantsNothing: Int32 { 1 }

    let peek: @convention(c) (Object, Object, Int32) -> Int32
    let pending: @convention(c) (Object) -> Int32
    let want: @convention(c) (Object) -> Int32
    let setTracer: @convention(c) (Object, Object) -> Void
    private let input: @convention(c) (Object) -> Object
    private let setHook: @convention(c) (Object, Hook?) -> Void
    private let setFlags: @convention(c) (Object, Int32) -> Void

    private init?() {
      let names = [
        "SSL_peek", "SSL_pending", "SSL_want", "SSL_get_rbio", "BIO_set_callback_ex",
        "BIO_set_flags", "SSL_set_msg_callback",
      ]
      let symbols = names.compactMap { dlsym(nil, $0) }
      guard symbols.count == names.count else { return nil }
      func function<Function>(_ index: Int) -> Function {
        unsafeBitCast(symbols[index], to: Function.self)
      }
      (peek, pending, want) = (function(0), function(1), function(2))
      (input, setHook, setFlags, setTracer) = (function(3), function(4), function(5), function(6))
    }

    func setReadsSocket(_ reads: Bool, in session: Object) {
      let findNothing: Hook = { input, operation, _, _, _, _, result, _ in
        let (aboutToRead, retryReading): (Int32, Int32) = (0x02, 0x09)
        guard operation == aboutToRead else { return Int(result) }
        OpenSSL.loaded?.setFlags(input, retryReading)
        return -1
      }
      setHook(input(session), reads ? nil : findNothing)
    }
  }
#endif
