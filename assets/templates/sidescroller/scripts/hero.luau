-- Runs and jumps. Its object needs a CharacterController and a Sprite with the clips idle, run, jump and fall.
local Hero = {}

Hero.fields = {
	speed = field.number(7, { unit = "m/s" }),
	jump_speed = field.number(15, { unit = "m/s" }),
	extra_gravity = field.number(22, { unit = "m/s²", doc = "Keeps jumps short. It doubles once the button is let go." }),
	hazards = field.object({ doc = "The tilemap whose tiles may have the property `hurts`." }),
}

-- A jump still counts for this many seconds after running off an edge.
local GRACE = 0.1

function Hero:start()
	self.home = self.object.position
	self.airborne = 0
end

function Hero:update(seconds: number)
	local object = self.object
	local way = input.axis("move_left", "move_right")
	local is_grounded = physics.is_grounded(object)
	local rising = physics.velocity(object).y
	self.airborne = if is_grounded then 0 else self.airborne + seconds

	physics.walk(object, vector.create(way * self.speed, 0, 0))
	if input.pressed("jump") and self.airborne < GRACE then
		self.airborne = GRACE
		physics.jump(object, self.jump_speed)
	elseif not is_grounded then
		local is_cut_short = rising > 0 and not input.held("jump")
		physics.jump(object, rising - self.extra_gravity * seconds * (if is_cut_short then 2 else 1))
	end

	if way ~= 0 then
		object.Sprite.flip_x = way < 0
	end
	if is_grounded then
		sprites.play(object, if way == 0 then "idle" else "run")
	else
		sprites.play(object, if rising > 0 then "jump" else "fall")
	end

	if self:is_hurt() then
		object.position = self.home
		object.Sprite.flash = 0.3
	end
end

function Hero:is_hurt(): boolean
	local feet = self.object.world_position + vector.create(0, 0.5, 0)
	local tile = self.hazards and tiles.properties(self.hazards, tiles.cell_at(self.hazards, feet))
	return feet.y < -10 or (tile ~= nil and tile.hurts == true)
end

return Hero
