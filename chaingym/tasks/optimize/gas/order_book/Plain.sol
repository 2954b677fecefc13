pragma solidity ^0.8.0;

/// A plain order book. Each side is a linked list, best order first.
contract Plain {
    struct Order {
        uint8 buys;
        uint16 price;
        uint8 quantity;
        uint24 next;
    }

    // An order is kept under its id plus 1, so that 0 can end a list.
    mapping(uint256 => Order) private orders;
    uint24[2] private first;

    function place(uint256 buys, uint256 price, uint256 id, uint256 quantity) public returns (uint256 digest) {
        require(buys < 2 && price > 0 && price <= 4000 && id < 65536 && quantity > 0 && quantity <= 100);
        while (quantity > 0 && first[1 - buys] != 0) {
            uint256 key = first[1 - buys];
            Order storage maker = orders[key];
            if (buys == 1 ? maker.price > price : maker.price < price) break;
            uint256 filled = quantity < maker.quantity ? quantity : maker.quantity;
            unchecked {
                digest = digest * 1000003 + (uint256(maker.price) << 24 | (key - 1) << 8 | filled);
            }
            quantity -= filled;
            maker.quantity -= uint8(filled);
            if (maker.quantity == 0) first[1 - buys] = maker.next;
        }
        if (quantity > 0) rest(buys, price, uint24(id + 1), quantity);
    }

    function cancel(uint256 buys, uint256 price, uint256 id) public returns (uint256 quantity) {
        require(buys < 2 && price > 0 && price <= 4000 && id < 65536);
        Order storage order = orders[id + 1];
        if (order.quantity == 0 || order.buys != buys || order.price != price) return 0;
        quantity = order.quantity;
        if (first[buys] == id + 1) {
            first[buys] = order.next;
        } else {
            Order storage before = orders[first[buys]];
            while (before.next != id + 1) before = orders[before.next];
            before.next = order.next;
        }
        delete orders[id + 1];
    }

    function move(uint256 buys, uint256 price, uint256 id, uint256 newPrice) external returns (uint256) {
        require(newPrice > 0 && newPrice <= 4000);
        uint256 quantity = cancel(buys, price, id);
        return quantity == 0 ? 0 : place(buys, newPrice, id, quantity);
    }

    function rest(uint256 buys, uint256 price, uint24 key, uint256 quantity) private {
        uint24 before;
        uint24 next = first[buys];
        while (next != 0) {
            Order storage other = orders[next];
            if (buys == 1 ? other.price < price : other.price > price) break;
            (before, next) = (next, other.next);
        }
        orders[key] = Order(uint8(buys), uint16(price), uint8(quantity), next);
        if (before == 0) first[buys] = key;
        else orders[before].next = key;
    }
}
