// The decoder for Encoder.yul.
{
    let end := 0
    for { let at := 0 } lt(at, calldatasize()) { end := add(end, 32) } {
        let length := byte(0, calldataload(at))
        let word := shr(sub(256, mul(8, length)), calldataload(add(at, 1)))
        mstore(end, word)
        at := add(at, add(1, length))
    }
    return(0, end)
}
