-- A card: its numbers, its ability, and how it moves. Its side is the tag of its parent.
local Card = {}

Card.fields = {
	attack = field.integer(3, { min = 0 }),
	health = field.integer(5, { min = 1 }),
	ability = field.choice({ "none", "shield", "fury", "thorns", "mend", "burst" }),
}

local ABILITIES = {
	none = { text = "It answers every pass of the players." },
	shield = { text = "Takes 1 less from each attack." },
	fury = { text = "Gains 1 attack when an ally falls.", on = "fall" },
	thorns = { text = "Deals 1 to whoever attacks it.", on = "attack" },
	mend = { text = "Gives the ally in front 2 health when it attacks.", on = "attack" },
	burst = { text = "Deals 3 to whoever fells it.", on = "fall" },
}
local LUNGES = { one = vector.create(1, 0, 0), two = vector.create(-1, 0, 0), boss = vector.create(0, 0.3, 0) }
-- Farther than this is another view, and it jumps there.
local LONGEST_GLIDE = 15

function Card:start()
	self.side = self.object.parent.tag
	self.home = self.object.world_position
	self.face = self.object:find("Face")
	self.popup = self.object:find("Popup")
end

function Card:describe(): string
	return ABILITIES[self.ability].text
end

function Card:is_alive(): boolean
	return turns.side_of(self.object) ~= nil
end

function Card:is_fighting(): boolean
	return self:is_alive() and (self.slot ~= nil or self.side == "boss")
end

function Card:game_starts()
	self.slot, self.fade = nil, nil
	self.face.scale = vector.one
	self.face.active = self.side ~= "boss" or game.find_with("Turns")[1].Turns.mode == "boss"
	if not self.face.active then
		return
	end
	turns.join(self.object, self.side)
	turns.set_attribute(self.object, "attack", self.attack)
	turns.set_attribute(self.object, "health", self.health)
	if self.ability == "shield" then
		turns.set_attribute(self.object, "armor", 1)
	elseif ABILITIES[self.ability].on then
		turns.react(self.object, ABILITIES[self.ability].on, self.ability)
	end
	self:put_in(nil)
	self:show_numbers()
end

-- With no slot it goes to the hand, where it gets no turns.
function Card:put_in(slot)
	self.slot = slot
	turns.set_turns(self.object, if self:is_fighting() then nil else 0)
end

function Card:show_numbers()
	self.face:find("Attack").Text.text = tostring(turns.attribute(self.object, "attack"))
	self.face:find("Health").Text.text = tostring(math.max(turns.attribute(self.object, "health"), 0))
end

function Card:change(attribute: string, by: number): number
	local value = turns.change_attribute(self.object, attribute, by)
	self:show_numbers()
	self.popup.Text.text = if by > 0 then `+{by}` else tostring(by)
	self.popup.Text.color = if by > 0 then { 0.5, 1, 0.6 } else { 1, 0.9, 0.5 }
	self.rise = 0
	if by < 0 then
		self.face.Sprite.flash = 0.12
	end
	return value
end

function Card:fall()
	turns.leave(self.object)
	self.fade = 0
end

function Card:fury(fall)
	if self:is_fighting() and fall.target ~= self.object and turns.side_of(fall.target) == self.side then
		turns.note(`{self.object.name} is furious`)
		self:change("attack", 1)
	end
end

function Card:thorns(attack)
	if attack.target == self.object then
		turns.note(`{attack.source.name} is pricked for 1`)
		turns.act("damage", { source = self.object, target = attack.source, amount = 1 })
	end
end

function Card:mend(attack)
	local ally = turns.entities(self.side)[1]
	if attack.source == self.object and ally ~= self.object then
		turns.note(`{self.object.name} mends {ally.name}`)
		ally:script("card"):change("health", 2)
	end
end

function Card:burst(fall)
	if fall.target == self.object then
		turns.note(`{self.object.name} bursts for 3`)
		turns.act("damage", { source = self.object, target = fall.source, amount = 3 })
	end
end

function Card:turn_starts(status)
	if status.entity == self.object then
		self.lunge = 0
	end
end

function Card:update(seconds: number)
	local is_moving = turns.status().entity == self.object
	self.face:find("Glow").Sprite.visible = is_moving or self.held_at ~= nil or self.is_pointed_at == true
	self.object.DrawOrder.layer = if is_moving or self.held_at then 2 else 1

	local goal = self.held_at or (if self.slot then self.slot.world_position else self.home)
	local way = goal - self.object.world_position
	local distance = vector.magnitude(way)
	if distance > 0 then
		local jumps = self.held_at or distance < 0.05 or distance > LONGEST_GLIDE
		self.object.world_position = if jumps then goal else goal - way * 0.7
	end

	if self.lunge then
		local share = math.min(self.lunge + seconds / 0.3, 1)
		self.face.position = LUNGES[self.side] * 5 * share * (1 - share)
		self.lunge = if share < 1 then share else nil
	end
	if self.rise then
		local share = math.min(self.rise + seconds / 0.7, 1)
		self.popup.position = vector.create(0, 1 + share * (2 - share) * 1.4, 0)
		self.popup.Text.visible, self.popup.Sprite.visible = share < 1, share < 1
		self.rise = if share < 1 then share else nil
	end
	if self.fade then
		local share = math.min(self.fade + seconds / 0.6, 1)
		self.face.scale = vector.one * math.max(1 - share * share * share, 0.01)
		self.face.active = share < 1
		self.fade = if share < 1 then share else nil
	end
end

return Card
