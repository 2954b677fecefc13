// SPDX-License-Identifier: MIT
pragma solidity 0.8.30;

import {Strings} from "@openzeppelin/contracts/utils/Strings.sol";
import {subnode} from "./ens_wrapper.sol";

interface Resolvers {
    function resolver(bytes32 node) external view returns (address);
}

/// What cast, viem and web3.py resolve names through. It follows no wildcard and asks no gateway.
contract UniversalResolverStandIn {
    uint256 private constant ETH_COIN = 60;

    Resolvers public immutable registry;

    error DNSEncodingFailed(string ens);
    error ResolverNotFound(bytes name);
    error ResolverNotContract(bytes name, address resolver);
    error ResolverError(bytes errorData);
    error UnsupportedResolverProfile(bytes4 selector);
    error ReverseAddressMismatch(string primary, bytes primaryAddress);

    constructor(Resolvers ens) {
        registry = ens;
    }

    /// The resolver of a DNS-encoded name or of its nearest parent, the name's node, and where that parent starts.
    function findResolver(bytes calldata name) public view returns (address resolver, bytes32 node, uint256 offset) {
        uint256 end = 1 + uint8(name[0]);
        if (end > 1) {
            (resolver, node, offset) = findResolver(name[end:]);
            node = subnode(node, keccak256(name[1:end]));
            offset += end;
        }
        address own = registry.resolver(node);
        if (own != address(0)) return (own, node, 0);
    }

    function resolve(bytes calldata name, bytes calldata data) public view returns (bytes memory, address) {
        (address resolver,, uint256 offset) = findResolver(name);
        require(resolver != address(0) && offset == 0, ResolverNotFound(name));
        require(resolver.code.length > 0, ResolverNotContract(name, resolver));
        (bool ok, bytes memory result) = resolver.staticcall(data);
        require(result.length > 0, UnsupportedResolverProfile(bytes4(data)));
        require(ok, ResolverError(result));
        return (result, resolver);
    }

    function resolveWithGateways(bytes calldata name, bytes calldata data, string[] calldata)
        external
        view
        returns (bytes memory, address)
    {
        return resolve(name, data);
    }

    /// An account's primary name on Ethereum, which counts only if the name resolves to that account.
    function reverse(bytes calldata account, uint256 coinType)
        public
        view
        returns (string memory primary, address resolver, address reverseResolver)
    {
        bytes memory result;
        (result, reverseResolver) = record(reverseName(account, coinType), "name(bytes32)");
        primary = abi.decode(result, (string));
        if (bytes(primary).length == 0) return (primary, address(0), reverseResolver);
        (result, resolver) = record(primary, "addr(bytes32)");
        bytes memory found = abi.encodePacked(abi.decode(result, (address)));
        require(keccak256(found) == keccak256(account), ReverseAddressMismatch(primary, found));
    }

    function reverseWithGateways(bytes calldata account, uint256 coinType, string[] calldata)
        external
        view
        returns (string memory, address, address)
    {
        return reverse(account, coinType);
    }

    function record(string memory name, string memory getter) private view returns (bytes memory, address) {
        bytes memory encoded = dnsEncoded(name);
        (, bytes32 node,) = this.findResolver(encoded);
        return this.resolve(encoded, abi.encodeWithSignature(getter, node));
    }

    function reverseName(bytes calldata account, uint256 coinType) private pure returns (string memory) {
        require(coinType == ETH_COIN && account.length == 20, ResolverNotFound(account));
        bytes memory prefixed = bytes(Strings.toHexString(address(bytes20(account))));
        bytes memory digits = new bytes(40);
        for (uint256 i; i < 40; i++) {
            digits[i] = prefixed[i + 2];
        }
        return string.concat(string(digits), ".addr.reverse");
    }

    /// Each label after its length, and then a zero.
    function dnsEncoded(string memory name) private pure returns (bytes memory encoded) {
        encoded = abi.encodePacked(".", name, hex"00");
        uint256 next = encoded.length - 1;
        for (uint256 i = next; i > 0; i--) {
            if (encoded[i - 1] != ".") continue;
            require(i < next && next - i < 256, DNSEncodingFailed(name));
            encoded[i - 1] = bytes1(uint8(next - i));
            next = i - 1;
        }
    }
}
