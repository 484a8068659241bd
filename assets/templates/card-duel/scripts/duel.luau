-- The rules. The Turns component beside this script says who moves, and this says what a move does.
local Duel = {}

local function living(side: string)
	local cards = {}
	for _, object in turns.entities(side) do
		table.insert(cards, object:script("card"))
	end
	return cards
end

-- The first of a side that is in the fight, and not in the hand.
local function front(side: string)
	for _, card in living(side) do
		if card:is_fighting() then
			return card.object
		end
	end
	return nil
end

function Duel:game_starts()
	turns.react(self.object, "attack", "attacked")
	turns.react(self.object, "damage", "damaged")
	-- After the cards' own reactions, which have priority 0.
	turns.react(self.object, "fall", "fell", -1)
end

function Duel:has_boss(): boolean
	return self.object.Turns.mode == "boss"
end

function Duel:target_for(side: string)
	if side == "boss" then
		-- It takes the two players by turns.
		self.victim = if self.victim == "one" then "two" else "one"
		return front(self.victim) or front("one") or front("two")
	elseif self:has_boss() then
		return front("boss")
	end
	return front(if side == "one" then "two" else "one")
end

function Duel:turn_in_process(status)
	local target = self:target_for(status.side)
	if target then
		turns.act("attack", { source = status.entity, target = target, amount = turns.attribute(status.entity, "attack") })
	else
		turns.note(`{status.entity.name} has nobody to fight`)
	end
end

function Duel:attacked(attack)
	local amount = math.max(attack.amount - turns.attribute(attack.target, "armor"), 1)
	turns.note(`{attack.source.name} hits {attack.target.name} for {amount}`)
	turns.act("damage", { source = attack.source, target = attack.target, amount = amount })
end

function Duel:damaged(damage)
	if turns.attribute(damage.target, "health") <= 0 then
		return
	end
	if damage.target:script("card"):change("health", -damage.amount) <= 0 then
		turns.act("fall", { source = damage.source, target = damage.target })
	end
end

function Duel:fell(fall)
	turns.note(`{fall.target.name} falls`)
	fall.target:script("card"):fall()
end

function Duel:turn_ends()
	local one, two = #living("one"), #living("two")
	if not self:has_boss() then
		if one == 0 or two == 0 then
			turns.end_game(if one > 0 then "one" elseif two > 0 then "two" else nil)
		end
	elseif #living("boss") == 0 then
		-- The players win together.
		turns.end_game("one")
	elseif one + two == 0 then
		turns.end_game("boss")
	end
end

return Duel
